# What the rule `secrets` looks for: tokens whose issuers give them a recognisable shape.
#
#   name      what a finding calls it
#   cues      the texts, in lower case, at which a search starts
#   pattern   RE2, matched at a cue. Its first group is the random part, which must not look like a placeholder
#   not-after texts that show, when they come just before the cue, that the value is public

tokens:
  - name: a Hugging Face token
    cues: [hf_, api_org_]
    pattern: '(?:hf|api_org)_([A-Za-z]{34})\b'

  - name: a GitHub token
    cues: [ghp_, gho_, ghu_, ghs_, ghr_]
    pattern: 'gh[pousr]_([A-Za-z0-9]{36,76})\b'
  - name: a GitHub token
    cues: [github_pat_]
    pattern: 'github_pat_(\w{82})\b'

  - name: a GitLab token
    cues: [glpat-, gldt-, glrt-, glptt-, gloas-, glagent-, glsoat-]
    pattern: 'gl[a-z]+-([\w-]{20,300})'

  - name: an AWS access key
    cues: [akia, asia]
    pattern: 'A[KS]IA([A-Z0-9]{16})\b'
    # A presigned URL names the key that signed it.
    not-after: [Credential=, Credential%3D, AWSAccessKeyId=, AWSAccessKeyId%3D]
  - name: an AWS secret access key
    cues: [secret_access_key, secretaccesskey, aws_secret]
    pattern: '\w+[\\"''\]]*[ \t]*[=:,][ \t\\"'']*([A-Za-z0-9/+]{40})(?:[^\w/+=]|$)'

  - name: a Google API key
    cues: [aiza]
    pattern: 'AIza([\w-]{35})(?:[^\w-]|$)'
  - name: a Google OAuth client secret
    cues: [gocspx-]
    pattern: 'GOCSPX-([\w-]{28})(?:[^\w-]|$)'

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

  - name: a Weights & Biases key
    cues: [wandb_v1_]
    pattern: 'wandb_v1_([\w-]{60,100})'
  # The older keys look like a commit's hash, so they count only where they are given to wandb.
  - name: a Weights & Biases key
    cues: [wandb]
    pattern: '(?i)wandb(?:_?(?:api_?)?(?:key|token)[\\"''\]]*[ \t]*[=:,]|\.login\(\s*(?:key\s*=)?|[ \t]+login[ \t](?:[ \t]*--[\w-]+)*|\.ai\s+login\s+\S+\s+password)[ \t\\"'']*(?:local-)?([0-9a-f]{40})\b'

  # The fixed start is "pypi.org" or "test.pypi.org" in base64.
  - name: a PyPI token
    cues: [pypi-age]
    pattern: 'pypi-AgE(?:IcHlwaS5vcmc|NdGVzdC5weXBpLm9yZw)([\w-]{50,400})'

  - name: a Slack token
    cues: [xoxb-, xoxp-, xoxa-, xoxr-, xoxs-]
    pattern: 'xox[abprs]-(?:\d{1,14}-){1,4}([A-Za-z0-9]{18,64})\b'
  - name: a Slack token
    cues: [xapp-]
    pattern: 'xapp-\d-[A-Z0-9]+-\d+-([a-z0-9]{64})\b'
  - name: a Slack webhook
    cues: [hooks.slack.com/]
    pattern: 'hooks\.slack\.com/services/T[A-Z0-9]+/B[A-Z0-9]+/([A-Za-z0-9]{24})\b'

# A token that holds one of these, in any letter case, is a placeholder. A random one is too short to spell them.
placeholder-words: [example, sample, dummy, placeholder, redacted, replace, insert, secret, invalid, foobar, changeme,
                    deadbeef, xxxxx, '00000']

# The same for a password in a URL, which people choose themselves.
placeholder-passwords: [pass, pwd, token, key, your, test, fake, mock, user, admin, guest, root, postgres, mysql, redis,
                        xxx, hunter2, ssw0rd, ssword, s3cr3t, credential, '1234', abcd, qwerty]
