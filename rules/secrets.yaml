# What the rule `secrets` looks for: tokens whose issuers give them a recognisable shape.
#
#   name      what a finding calls it
#   cues      the texts, in lower case, at which a search starts
#   pattern   RE2, matched at a cue. Its first group is the random part, which must end a word and not look
#             like a placeholder
#   not-after texts that show, when they come just before the cue, that the value is public

tokens:
  - name: a Hugging Face token
    cues: [hf_, api_org_]
    pattern: '(?:hf|api_org)_([A-Za-z]{34})'
  - name: a Hugging Face token
    cues: [hf_oauth_]
    pattern: 'hf_oauth_([\w.-]{34,500})'

  - name: a GitHub token
    cues: [ghp_, gho_, ghu_, ghs_, ghr_]
    pattern: 'gh[pousr]_([A-Za-z0-9]{36,76})'
  - name: a GitHub token
    cues: [github_pat_]
    pattern: 'github_pat_(\w{82})'

  - name: a GitLab token
    cues: [glpat-, gldt-, glrt-, glptt-, gloas-, glagent-, glsoat-, glcbt-, glft-, gr1348941]
    pattern: '(?:gl[a-z]+-|GR1348941)([\w-]{20,300})'

  - name: an AWS access key
    cues: [akia, asia]
    pattern: 'A[KS]IA([A-Z0-9]{16})'
    # A presigned URL names the key that signed it.
    not-after: [Credential=, Credential%3D, AWSAccessKeyId=, AWSAccessKeyId%3D]
  - name: an AWS secret access key
    cues: [secret_access_key, secretaccesskey, aws_secret, awssecret]
    pattern: '\w+(?:[^\w/+]|\\n|str\b|value\b){1,40}([A-Za-z0-9/+]{40})'

  - name: a Google API key
    cues: [aiza]
    pattern: 'AIza([\w-]{35})'
  - name: a Google OAuth client secret
    cues: [gocspx-]
    pattern: 'GOCSPX-([\w-]{28})'
  - name: a Google OAuth token
    cues: [ya29.]
    pattern: 'ya29\.([\w.-]{60,500})'

  - name: an Anthropic API key
    cues: [sk-ant-]
    pattern: 'sk-ant-[a-z]+\d\d-([\w-]{80,120})'

  # T3BlbkFJ is "OpenAI" in base64.
  - name: an OpenAI API key
    cues: [sk-]
    pattern: 'sk-([\w-]{20,120}T3BlbkFJ[\w-]{20,120})'
  - name: an OpenAI API key
    cues: [sk-proj-, sk-svcacct-, sk-admin-]
    pattern: 'sk-[a-z]+-([\w-]{48,240})'

  - name: an NVIDIA NGC key
    cues: [nvapi-]
    pattern: 'nvapi-([\w-]{60,80})'
  - name: an NVIDIA NGC key
    cues: [ngc_api_key, ngc_cli_api_key]
    pattern: '\w+(?:[^\w/+]|\\n|str\b|value\b){1,40}([A-Za-z0-9]{84})'

  - name: a Weights & Biases key
    cues: [wandb_v1_]
    pattern: 'wandb_v1_([\w-]{60,100})'
  # The older keys look like a commit's hash, so they count only where they are given to wandb.
  - name: a Weights & Biases key
    cues: [wandb]
    pattern: '(?is)wandb.{0,60}?(?:key|token|login|password)(?:[^\w@/]|\\n|str\b|value\b|relogin\b|local\b){1,40}([0-9a-f]{40})'

  # The fixed start is "pypi.org" or "test.pypi.org" in base64.
  - name: a PyPI token
    cues: [pypi-age]
    pattern: 'pypi-AgE(?:IcHlwaS5vcmc|NdGVzdC5weXBpLm9yZw)([\w-]{50,400})'

  - name: a Slack token
    cues: [xoxb-, xoxp-, xoxa-, xoxr-, xoxs-]
    pattern: 'xox[abprs]-(?:\d{1,14}-){1,4}([A-Za-z0-9]{18,64})'
  - name: a Slack token
    cues: [xapp-]
    pattern: 'xapp-\d-[A-Z0-9]+-\d+-([a-z0-9]{64})'
  - name: a Slack token
    cues: [xoxe]
    pattern: 'xoxe(?:\.xox[bp])?-\d-([A-Za-z0-9]{100,200})'
  - name: a Slack webhook
    cues: [hooks.slack.com/]
    pattern: 'hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]+/){2,3}([A-Za-z0-9]{24})'

# A token that holds one of these, in any letter case, is a placeholder. A random one is too short to spell them.
placeholder-words: [example, sample, dummy, placeholder, redacted, replace, insert, secret, invalid, foobar, changeme,
                    deadbeef, xxxxx, '00000', your, password]

# The same for a password in a URL, unless it is long enough to have been generated.
placeholder-passwords: [pass, pwd, token, key, test, fake, mock, user, admin, guest, root, postgres, mysql, redis,
                        xxx, hunter2, ssw0rd, ssword, s3cr3t, credential, '1234', abcd, qwerty]
