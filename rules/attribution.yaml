# How credit to an AI tool is recognised. All patterns are RE2, matched on bytes in any letter case.
# A list of patterns means any one of them, and {term} stands for an entry of `terms` or of the tool.

terms:
  # Trailer keys that say who or what made the change.
  authorship-key:
    - (?:co-?)?(?:auth?ored|developed|written|generated|created|made|built|produced|coded|drafted|implemented)-(?:by|with|using|via)
    - (?:ai-)?(?:assisted|helped|aided|powered|edited|paired|pair-programmed)-(?:by|with)
    - co-?authors?|signed-off-by|generator|(?:ai|llm)-model|coding-agent
  # Trailer keys that give other credit.
  credit-key:
    - '{authorship-key}'
    - (?:(?:reviewed|acked|nacked|tested|reported|suggested|approved|mentored|requested|inspired|found|noticed|spotted|debugged|bisected|diagnosed|analy[sz]ed|verified|contributed|committed|submitted|sponsored|and)-)+by
    - (?:original(?:ly)?|based-on)(?:-\w+)?-by|patch-by|thanks-to|on-behalf-of
  # Trailer keys that a tool writes about its own run, whatever their value.
  own-key:
    - '{key}'
    - (?:x-)?(?:{name}|{word})(?:-{product})?-(?:session|conversation|chat|(?:thread|task|run|edit)-(?:id|url))(?:-\w+)?
  # A trailer's value that says no tool was used.
  denial: ['(?:none|no|not|false|never|n/?a|0|human)\b.*', '-*']
  # A name that says what its bearer is, whoever made it.
  self-description:
    - '[^/]*\b(?:ai|llm|coding)[\s-]+(?:(?:coding|code|pair)[\s-]+)?(?:assistant|agent|model|bot|tool|coder|programmer|reviewer)(?:\s*[(\[),:].*|\s+(?:v?\d|by\s|from\s).*|\.)?'
    - .*\b(?:language\s+model|an\s+(?:artificial\s+intelligence|(?-i:AI|LLM)))\W*
    - \S+\s*[(\[](?-i:AI|LLM)[)\]].*
    - .*\b(?:ai|llm)\b.*\[bot\]
  # "Quillon AI 2". In "Ann Lee (Meta AI)" and "Ann Lee | Meta AI" it is an employer.
  product-name: ['[\[(]?(?:[\w.]+[ -]){0,3}(?-i:AI|LLM){tail}(?:\s*\(.*\))?\W*']
  # Software for running models, which no one takes for an author.
  library-name: ['.*\b(?:tensorrt|trt|mlc|ipex|web)[ -]llm\b.*']
  # The family name Ai in capitals, beside a Chinese given name or in a name that is all capitals.
  person-name: ['(?:(?:[bcdfghj-np-tw-z]h?)?[aeiou]{1,3}(?:ng?)?[\s-]?){1,2}\s(?-i:AI)', '(?-i:[A-Z\s-]+\sAI)']
  # Mailboxes that no person has.
  robot-address: ['(?:no-?reply|bot|agent|assistant|(?:[\w.]+-)(?:bot|agent))@.*']

  vendor: ["(?:anthropic|openai|github|google|microsoft|jetbrains|sourcegraph|aws|amazon|alibaba|xai)(?:'s)?[\\s/-]+"]
  # What may follow a tool's name and still be part of it.
  product: [ai, agent, assistant, bot, cli, ide, code, coder, coding, chat, app, desktop, extension]
  edition:
    - '{product}'
    - v?\d+(?:\.\d+)*[a-z]?
    - pro|max|mini|nano|turbo|flash|lite|ultra|plus|high|medium|low|xhigh|preview|latest|thinking|instruct
    - opus|sonnet|haiku|codex|cloud|web|background|swe|review|reviewer|autofix|workspace|composer|cascade
  tail: ['(?:[\s-]+{edition}\b)*']
  # In prose a `word` must be spelled as the product spells it: "cursor" and "AMP" are no tools.
  tool: ['\[?(?:{vendor})?(?:{name}|(?-i:{word})){tail}']
  # The same without the names that a colleague may have.
  unmistakable-tool: ['(?:{vendor})?(?:{name}|(?:an\s+)?(?-i:AI|LLM)){tail}']

  made: ['(?:co-?)?(?:authored|written|developed)', generated, created, made, built, produced, drafted, implemented,
         assisted, prepared, '(?:vibe[ -]?)?coded', 'pair[ -]programmed']
  adverb: [\w+ly, also, all, in part, first, auto]
  help: ['(?:(?:the|some|a little|a lot of)\s+)?(?:help|assistance|aid)\s+(?:of|from|by)']
  made-by: ['(?:{adverb}[\s-]+)*{made}\s+(?:{adverb}\s+)*(?:with\s+\S{1,8}\s+(?:by|using)|with|by|using|via|in collaboration with)\s+(?:{help}\s+)?(?:the\s+)?']
  change: [pr, mr, pull\s+request, merge\s+request, commit, patch, patchset, series, 'changes?', changeset, diff, fix,
           code, work, implementation, port, 'refactor(?:ing)?', '(?:commit\s+)?message', description, summary]
  # What a tool was used for, if that is this change and not an experiment that the change describes.
  this-change: ['(?:\w+\s+of\s+)?(?:(?:this|these|the)\s+(?:\w+\s+)?(?:{change}|tests)\b|this{clause-end})']
  for-this-change:
    - (?:to\s+)?help\s+(?:me\s+)?with\s+{this-change}
    - (?:to\s+)?(?:help(?:\s+me)?\s+(?:to\s+)?)?(?:write|generate|draft|implement|prepare|create|develop|author|make)\s+(?:and\s+\w+\s+)?{this-change}
    - (?:to\s+(?:assist|help)\s+)?(?:with|in|for|on|while|during)\s+(?:\w+ing\s+(?:and\s+\w+ing\s+)?)?{this-change}
  # Emoji, bullets and the like, but no quotation mark.
  ornament: ['(?::\w+:|#\d+|[^a-z0-9\n"''`])*']
  line-start: ['(?:^|\n){ornament}']
  sentence-start: ['(?:{line-start}|[.!?]\s+{ornament}|\b(?:note|disclosure|disclaimer):\s+)']
  clause-end: ['(?:[.!]*\s*(?:$|\n)|[.!,;:]\s|\s*[()\]<\x80-\xff]|\s+-+\s)']
  # Another noun after the name makes it a thing that the change deals with: "built with Copilot support".
  name-end: ['(?:{clause-end}|\s+(?:for|via|and|then|but|under|with|using|from|as|after|based|following|in|to|on behalf|(?:on|at) \S*\d)\b)']
  # Every phrase below holds one of these.
  phrase-cue: ['{made}', '{help}', wrote, help, used, done, completed, -by, -with, '(?:summary|description|review(?:ed)?)\s+by']

# Tried on each paragraph, without Markdown markup and quotations. The group is the credit.
phrases:
  - '{sentence-start}({made-by}{tool}){name-end}'
  - '{sentence-start}((?:this\s+{change}|pr|mr|pull\s+request)\s+{made-by}{tool}){name-end}'
  - '{sentence-start}({change}\s+{made-by}{tool})(?:[.!]*(?:$|\n)|[.!]\s|\s+\()'
  - '\b((?:this\s+was|(?:this|these)\s+(?:\w+\s+)?{change}\s+(?:was|were|is|are|has\s+been|have\s+been))\s+(?:\w+(?:ed|en),?\s+(?:and\s+)?)*{made-by}{tool})(?:{name-end}|\s+(?:on|at|by|over|while|during|before|running|so)\b)'
  - '{sentence-start}((?:\w+\s+of\s+)?(?:the\s+)?(?:\w+\s+)?(?:{change}|tests)\s+(?:was|were)\s+{made-by}{tool}){name-end}'
  - '(?:\(|\[|,\s+|\s-+\s+)((?:{adverb}\s+)?(?:(?:co-?)?(?:authored|written)|generated|assisted|implemented|made)\s+(?:by|with)\s+{tool})[.!]*(?:$|\n|[)\]]|\s+\()'
  - '{sentence-start}((?:ai|llm)[ -](?:assisted|generated)(?:\s+{change})?[\s(,:-]+(?:(?:with|by|using|via)\s+)?{tool}){name-end}'
  - '(?:{sentence-start}|[(,]\s*|\b(?:\w+ed|done|found|written|made|built)\s+(?:\w+\s+){0,3})(with\s+{help}\s+{tool}){name-end}'
  - '{line-start}((?:summary|description|review)\s+by\s+{tool}){clause-end}'
  - '{line-start}(reviewed\s+by\s+\[?{name}{tail}){name-end}'
  - '\b({tool}\s+(?:wrote|generated|authored|drafted|helped\s+(?:me\s+)?(?:to\s+)?(?:write|with))\s+(?:\w+\s+of\s+)?this(?:\s+{change}\b|{clause-end}))'
  - '\b((?:i|we)\s+used\s+{tool}\s+to\s+(?:help\s+)?(?:write|generate|draft|implement)\s+(?:\w+\s+of\s+)?(?:this|the\s+{change}))\b'
  - '(?:{sentence-start}|\b(?:i|we)\s+(?:have\s+)?)((?:used|had|asked)\s+{tool}(?:\s*\([^()]*\))?\s+{for-this-change})'
  - '{sentence-start}({tool}(?:\s+(?:assistance|help))?(?:\s*\([^()]*\))?\s+(?:was|were|ha(?:s|ve)\s+been)\s+(?:{adverb}\s+)?used\s+{for-this-change})'
  - '{sentence-start}({unmistakable-tool}\s+(?:helped|assisted)(?:\s+me)?\s+{for-this-change})'
  - '{sentence-start}({tool}\s+assistance(?:\s*\([^()]*\))?\s+was\s+used)\b'
  - '{sentence-start}((?:(?:(?:this|these|the)\s+(?:\w+\s+)?{change}|this|it)\s+(?:was|were|ha(?:s|ve)\s+been)\s+)?(?:{adverb}\s+)*(?:done|completed)\s+(?:{adverb}\s+)*(?:(?:with|using|via)\s+(?:{help}\s+)?{tool}|by\s+{unmistakable-tool})){name-end}'
  - '{sentence-start}(\w+\s+of\s+this\s+(?:was|were)\s+{made-by}{tool}){name-end}'
  - '{line-start}((?:generated|written)\s+(?:with|by|using)\s+(?:{unlisted}{clause-end}|[^\n]{1,40}{sign}))'
  - '({sign}[^\w\n]*{made-by}\S+)'
  - '\b(this\s+{change}\s+(?:was|is)\s+(?:{adverb}\s+)?{tool}-(?:generated|assisted|written))\b'
  # A trailer that lost its line break.
  - '\S[ \t]*\b({authorship-key}:[^\n<]{1,60}<{address}>)'

# A tool is looked for only in a message that has a word starting with one of its `cues`.
#   name     what only this tool is called      word     a name that it shares with people or plain words
#   alias    counts in trailers, not in prose   bot      its GitHub account, without "[bot]"
#   address  its exact addresses                link     its conversations, not its documentation
#   key      trailers that only it writes       marker   what it leaves in generated text
#   sign     what starts its footer             description  how a name says that it is this tool
#   unlisted how a footer names a tool of this kind
tools:
  Claude:
    cues: [claude, anthropic, opus, sonnet]
    name: ['claude[\s(:-]+(?:code|opus|sonnet|haiku|(?:[a-z]+[ -])?\d[\d.]*)', claude\.ai, anthropic claude]
    word: ['(?i:claude)']
    alias: ['(?:opus|sonnet)[ -]\d']
    bot: [claude, claude-code, claude-code-action, anthropic-claude, anthropic-code-agent]
    address: ['(?:no-?reply|claude|claude-code)@anthropic\.com', '(?:\d+\+)?claude@users\.noreply\.github\.com']
    link: ['claude\.(?:ai|com)/(?:code/session_|(?:chat|share)/)\w']
  Copilot:
    cues: [copilot]
    name: [copilot]
    bot: ['copilot(?:-[\w-]+)?']
    address: ['(?:\d+\+)?copilot@users\.noreply\.github\.com', copilot@github\.com]
    link: ['github\.com/copilot/(?:share|c|tasks)/\w']
    marker: [START COPILOT CODING AGENT]
  Cursor:
    cues: [cursor, bugbot]
    name: ['(?:cursor\s+)?bugbot', cursoragent]
    word: [Cursor]
    alias: [cursor]
    bot: [cursor]
    address: ['(?:cursoragent|agent|noreply)@cursor\.(?:com|sh)', '(?:\d+\+)?cursoragent@users\.noreply\.github\.com']
    link: ['cursor\.com/(?:agents|background-agent)(?:\?\w+=|/)bc-']
    marker: ['CURSOR_(?:SUMMARY|AGENT)']
  Codex or ChatGPT:
    cues: [codex, chatgpt, gpt, openai]
    name: [codex, chatgpt, 'gpt-?[4-9](?:\.\d+)?o?']
    alias: [gpt-oss, 'gpt-?3\.5']
    bot: [chatgpt-codex-connector, codex, openai-codex, openai-code-agent]
    address: ['(?:codex|chatgpt|no-?reply)@openai\.com', '(?:\d+\+)?codex@users\.noreply\.github\.com']
    link: ['(?:chatgpt\.com|chat\.openai\.com)/(?:share|c|s|codex/(?:cloud/)?tasks)/\w']
  Gemini:
    cues: [gemini, antigravity]
    name: ['gemini[\s-]+(?:code[\s-]assist|cli|\d[\d.]*)', antigravity]
    word: [Gemini]
    alias: [gemini]
    bot: [gemini-code-assist, gemini-cli]
    address: ['gemini(?:-cli|-code-assist)?@google\.com', '(?:\d+\+)?gemini-cli@users\.noreply\.github\.com']
    link: ['(?:gemini\.google\.com|g\.co/gemini)/(?:share|app)/\w']
  Jules:
    cues: [jules]
    name: ['google[\s-]+(?:labs[\s-]+)?jules']
    word: [Jules]
    bot: [google-labs-jules]
    link: ['jules\.google(?:\.com)?/(?:task|session)/\w']
  Devin:
    cues: [devin, cognition]
    word: [Devin]
    bot: [devin-ai-integration]
    address: ['(?:devin|noreply)@(?:cognition|devin)\.ai']
    link: ['app\.devin\.ai/(?:sessions|review)/\w']
    marker: [devin-review-badge]
  Amp:
    cues: [amp]
    name: [ampcode]
    word: [Amp]
    alias: [amp]
    address: [amp@ampcode\.com]
    link: [ampcode\.com/threads/T-\w]
  aider:
    cues: [aider]
    name: [aider]
    address: ['(?:aider|noreply)@aider\.chat']
  OpenHands:
    cues: [openhands, opendevin, hands]
    name: ['openhands(?:-gpt)?', 'opendevin(?:bot)?']
    bot: [openhands-ai]
    address: ['(?:openhands|opendevin)@all-hands\.dev']
    link: [app\.all-hands\.dev/conversations/\w]
  opencode:
    cues: [opencode, opncd]
    name: [opencode]
    bot: [opencode, opencode-agent]
    address: ['(?:noreply|opencode)@(?:opencode\.ai|sst\.dev)']
    link: ['(?:opencode\.ai|opncd\.ai)/(?:s|share)/\w']
  Crush:
    cues: [crush]
    word: [Crush]
    alias: [crush]
    address: [crush@charm\.land]
  Warp:
    cues: [warp, oz]
    name: [warp\.dev, '(?-i:Warp)\s+(?:ai|agent)']
    alias: [warp]
    address: ['(?:oz-)?agent@warp\.dev']
    bot: [oz-by-warp]
    link: ['(?:app|oz)\.warp\.dev/(?:conversation|session|runs)/\w', '{made-by}\[Warp\]\(https://(?:www\.)?warp\.dev']
  Replit:
    cues: [replit]
    name: ['replit\s+(?:agent|assistant|ai)']
    address: [agent@replit\.com]
    key: ['replit-(?:commit|task)-[\w-]+']
  Qwen Code:
    cues: [qwen]
    name: ['qwen[\s-]?coder?']
    alias: ['qwen[\d.]*']
    address: [qwen-coder@alibabacloud\.com]
  Cline:
    cues: [cline]
    word: [Cline]
    bot: [cline, cline-cloud]
    address: ['(?:cline|noreply)@cline\.bot']
  Roo Code or Kilo Code:
    cues: [roo, kilo]
    name: ['(?:roo|kilo)\s?code', roomote]
    bot: [roomote, kiloconnect, kilo-code-bot]
    address: [roomote@roocode\.com]
  Windsurf:
    cues: [windsurf, codeium]
    name: [windsurf, codeium]
    bot: [windsurf-bot]
    address: ['(?:cascade|noreply)@(?:windsurf\.(?:ai|com)|codeium\.com)']
  Kiro or Amazon Q:
    cues: [kiro, amazon]
    name: ['amazon\s+q(?:\s+developer)?']
    word: [Kiro]
    bot: [amazon-q-developer, kiro-agent]
    address: ['(?:\d+\+)?kiro-agent@users\.noreply\.github\.com']
  Junie:
    cues: [junie]
    word: [Junie]
    bot: [jetbrains-junie]
    address: [junie@jetbrains\.com, '(?:\d+\+)?junie-agent@users\.noreply\.github\.com']
  Kimi:
    cues: [kimi]
    word: [Kimi]
    alias: ['kimi[ -]k\d']
    address: ['(?:kimi|noreply)@moonshot\.(?:ai|cn)']
  Droid:
    cues: [droid]
    name: [factory\s+droid]
    word: [Droid]
    bot: [factory-droid]
    address: [droid@factory\.ai]
  Goose:
    cues: [goose]
    word: [Goose]
  Augment:
    cues: [augment, auggie]
    name: ['augment\s?code']
    word: [Auggie]
    bot: [augmentcode]
  Mistral Vibe:
    cues: [mistral, devstral, codestral]
    name: [mistral\s+vibe]
    alias: [devstral, codestral]
    address: [vibe@mistral\.ai]
  Grok:
    cues: [grok]
    word: [Grok]
    alias: [grok]
    link: [grok\.com/share/\w]
  Lovable:
    cues: [lovable, gpt]
    word: [Lovable]
    alias: [lovable]
    bot: [lovable-dev, gpt-engineer-app]
  Continue:
    cues: [continue]
    name: [continue\.dev]
    word: [Continue]
    bot: [continue]
    address: ['(?:noreply|agent)@continue\.dev']
  Letta Code:
    cues: [letta]
    name: [letta\s+code]
    address: [noreply@letta\.com]
  v0:
    cues: [v0]
    bot: [v0]
    address: [it\+v0agent@vercel\.com]
  a coding agent:
    cues: [codebuff, codebuddy, codegen, qoder, iflow, rovo, terragon, zencoder, cody, sisyphus, trae, ona, manus, pieces,
           nori, termai]
    name: [codebuff, codebuddy, qoder, iflow\s+cli, rovo\s+dev, terragon, zencoder, sourcegraph\s+cody, termai]
    word: [Sisyphus, Trae, Ona, Manus, Pieces, Nori]
    bot: [codegen-sh, sourcegraph-cody]
    link: [terragonlabs\.com/task/\w]
  CodeRabbit:
    cues: [coderabbit]
    name: ['coderabbit(?:\.?ai)?']
    bot: [coderabbitai]
    address: [noreply@coderabbit\.ai]
    marker: ['auto-generated comment:[\w\s]+by\s+coderabbit\.ai']
  a review bot:
    cues: [greptile, sourcery, ellipsis, cubic, qodo, codeant, sweep, tabnine]
    name: [greptile, sourcery, qodo, tabnine]
    word: [Ellipsis, cubic]
    bot: [greptile-apps, sourcery-ai, ellipsis-dev, cubic-dev-ai, 'qodo-[\w-]+', codeant-ai, sweep-ai]
    marker: [ELLIPSIS_HIDDEN, greptile_comment, auto-generated description by cubic]
  a language model:
    cues: [deepseek, glm, minimax, llama]
    alias: ['deepseek(?:-[rv]\d)?', 'glm-?\d[\d.]*', minimax-m\d, 'llama[ -]?\d[\d.]*']
    link: ['chat\.deepseek\.com/(?:share|a/chat)/\w']
  an AI tool:
    cues: [ai, llm, agent, assist, entire, language, artificial, 🤖]
    sign: [🤖]
    name: ['(?:an\s+)?(?:ai|llm)[\s-]+(?:coding\s+)?(?:(?:assistant|agent|tool)s?|assistance|help)', generative\s+ai,
           'an?\s+(?:large\s+)?language\s+model']
    unlisted: ['\[?(?-i:[A-Z])\w+\s+(?:(?-i:AI)|coding\s+(?:agent|assistant)){tail}']
    word: ['(?:an\s+)?(?:AI|LLM)']
    description: ['{self-description}']
    # The AGENT:MODEL form of Assisted-by.
    alias: ['[a-z][\w-]*:[a-z][\w.-]*-[\w.-]*\d[\w.-]*']
    link: ['github\.com/[\w.-]+/[\w.-]+/sessions/\w{8}-']
    key:
      - (?:ai|llm)-(?:assisted|assistance|assistant|generated|authored|usage|used|tools?|agent|disclosure|co-?author)(?:-\w+)?
      - agent-(?:logs|signature|session|transcript)(?:-\w+)?
      - entire-(?:checkpoint|session)
