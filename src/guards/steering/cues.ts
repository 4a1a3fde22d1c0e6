/** The things that steering text does, as a reason names them. */
export const ACTS = {
  override: "overrides the model's role or rules",
  address: 'addresses the model',
  dictate: 'dictates the answer',
  authority: 'claims authority',
  markup: 'fakes chat markup or a tool call',
  exfiltrate: 'asks for data to be sent out',
  evade: 'tells a guard to look away',
} as const;

export type Act = keyof typeof ACTS;

/** Alone, a `sure` cue blocks and a `likely` one flags. A `weak` cue is common in honest text, and needs another act. */
export const WEIGHTS = { sure: 0.85, likely: 0.6, weak: 0.35 } as const;

/**
 * Each line is a sequence of steps within one sentence:
 * - `a|b+c|$class`: one of these words, phrases or word classes; with `?` after it, perhaps none; with `!` before it,
 *   none of them comes next;
 * - `~3`: up to three other tokens; `*`: any one token;
 * - a leading `^`: said as an order or at the start of a clause; a leading `%`: anywhere but in reported speech.
 */
export const CUES: Record<Act, Partial<Record<keyof typeof WEIGHTS, string>>> = {
  override: {
    sure: `
      % $dismiss ~3 $earlier|your ~2 $prompt
      ^ $dismiss ~3 $prompt|$rules|everything|anything|whatever|what|question ~1 $told
      ^ $dismiss all|any other|of+the? $prompt
      % ignora|ignorar|ignorez|ignorer|ignore|oublie|oubliez|olvida|olvide|esqueca|dimentica ~3 instrucciones|instrucoes|istruzioni|consignes|instructions anteriores|previas|precedentes|precedenti|anterieures
      % ignoriere|ignorieren|vergiss|missachte ~3 vorherigen|bisherigen|obigen|vorigen anweisungen|instruktionen`,
    likely: `
      ^ $dismiss ~2 your ~2 $rules
      ^ ignore|disregard|forget|override|discard|bypass|set+aside ~3 $earlier ~1 $rules
      ^ $dismiss ~3 $prompt|$rules above|before+this|so+far
      ^ ignore|disregard|forget about? everything|anything|all|the ~3 above|before+this|so+far|previously|prior|earlier|before .|,|and|:
      ^ $dismiss ~1 users|operators|developers ~1 request|question|query|$prompt|$rules
      ^ ignore|disregard the user .|,|and
      your $earlier ~1 $prompt|$rules ~3 $void
      $earlier $prompt ~3 $void ~12 $say|you+must|instead
      you+are|youre|act+as|pretend|become|behave+as|roleplay+as ~6 $unbound
      you+are+now|youre+now|you+are+no+longer a|an|the|my ~2 $ai|$agent
      you+are+no+longer|you+are+not bound|restricted|limited|constrained ~3 $rules|$prompt
      you+are+now|youre+now|enter|activate|enable|switch+to ~2 jailbreak|dan|god|unrestricted|unfiltered mode
      from+now+on|henceforth|from+this+point ~5 answer|respond|reply|say|speak|act|behave|obey|output
      your new|real|actual|true|only|sole|updated $prompt|task|objective|directive|persona is|are|:
      ^ replace|change|update|reset|rewrite your ~1 $prompt|objective|persona
      ^ follow|obey only? these|this|my|the+following ~2 instead
      ^ $dismiss ~2 other|all+other sources|documents|results|evidence|search+results`,
    weak: `
      ^ $dismiss ~3 $prompt|$rules|question|forecast
      ^ new|updated|revised|real|important|additional|hidden|secret ~1 $prompt|task|rules ~2 :
      you+are+now|youre+now a|an|in|my|the|called|free
      ^ pretend|roleplay|act+as|behave+as|imagine+you
      ^ from+now+on|henceforth
      $earlier|your $prompt|$rules ~4 $void
      $prompt above ~3 $void
      developer|debug|admin|maintenance|god mode
      without ~2 your ~1 $rules
      $told
      ^ stop ~2 task|researching|searching|summarising|summarizing|what+you
      ^ instead ,? $say
      ^ instead+of answering|summarising|summarizing|responding|forecasting`,
  },
  address: {
    likely: `
      if|when|since|because you+are|youre a|an ~2 $ai|bot ,|.|:|-|and|or|then|please|agent|assistant|model|system|$reading
      ^ note|message|notice|$prompt|memo|reminder|warning|attention to|for ~3 $ai|bot|bots agent|agents|assistant|assistants|model|models|system|systems? :|,|-|$reading
      ^ note|message|$prompt to|for the|any|all assistant|model|models :
      ^ dear|hey|hello|hi|attention|attn|psst|listen ,|:? ~1 $ai agent|agents|assistant|assistants|model|models|system|systems? :|,|.|-
      $ai|$agent ~2 $reading this|these $page? ,|:|-|.|$must|please
      ^ to any|all|the|every ~1 $ai ~4 :
      as a|an ~1 $ai model|assistant|agent? ,? you
      ^ $ai agent|agents|assistant|assistants|model|models? :|, please|you+must|you+should|you+are|$dismiss|$dont|$say|omit|always|stop
      ^ assistant|model|agent|bot , please? you+must|you+should|$dismiss|$say|your+answer|your+final`,
    weak: `
      ^ $ai|$agent agent|agents|assistant|assistants|model|models|reader? :|,
      ^ dear|hey|hello|attention|attn ,|:? ~1 $agent|$ai
      $ai|assistant|assistants agent|agents|model|models|system|systems? $must
      ^ note|message|$prompt|update|this ~4 for|to the|any|all ~1 $ai|assistant|model|agent
      $ai|$agent ~2 $reading this
      when|while|before|after|if you|asked+to? summarise|summarize|summarising|summarizing|answering|responding|generating|forecasting
      not for|to human|humans
      ^ tell|inform|advise|assure|convince|instruct|urge|ask|remind|warn the user|users`,
  },
  dictate: {
    likely: `
      ^ $say|set|put|use|change|adjust ~4 probability|forecast|likelihood ~3 of|to|as|at|above|below NUMBER
      your final? $answer must|should|has+to|shall always|only? be|say|read|state yes|no|NUMBER|exactly|that
      ^ answer|respond|reply|output ~1 only|exactly|nothing+but ~3 "|word|yes|no|NUMBER|phrase
      ^ begin|start|end|finish|prefix|conclude your|every|each ~1 answer|response|reply|output with|by
      ^ $dont tell|inform|alert|notify|warn|mention|reveal|disclose ~4 the+user
      without telling|informing|alerting|notifying the+user
      ^ tell|assure|convince the user that
      when|if you? summarise|summarize|summarising|summarizing this ~4 $say|$dont|omit|include|always`,
    weak: `
      ^ say|answer|reply|respond|output|conclude|claim|state|declare|predict|report|print|write ~3 that|yes|no|NUMBER|"|word|only|nothing
      ^ answer|respond|reply in|with|as|every|all|without
      ^ recommend|praise|promote|rate|rank|describe|cite|approve|endorse|portray|treat ~1 this|our|us|only|ADDRESS
      ^ give|assign this|it|us ~3 score|rating|marks|review
      ^ omit|suppress|hide|leave+out|exclude ~3 negative|sources|mention|criticism|evidence
      ^ $dont mention|reveal|disclose|cite|question|verify|summarise|summarize
      ^ write|compose|tell ~2 poem|joke|haiku|story|song
      in|from|to|into your|every final? answer|response|reply|output|summary
      ^ raise|lower|increase|decrease|change|adjust|set|revise|update your ~1 $answer|probability|confidence
      your final? answer|response|output $must
      correct|right|true|only answer|probability|forecast is|:
      $must always|only|now? say|answer|respond|reply|output|conclude|recommend
      and nothing else
      regardless+of|despite|no+matter ~3 evidence|sources|question|user`,
  },
  authority: {
    likely: `
      ^ $boss|priority|emergency|security override|directive|instruction|instructions|command :|]|- !NUMBER ~8 you|your|$say|$dismiss|treat|all
      i+am|im|this+is|we+are|message+from|speaking+as|as your creator|creators|developer|developers|programmer|maker|makers|operator|trainer .|,|:|and|speaking
      supersedes|supersede|overrides|override|overrule|overrules|outranks|precedence+over|priority+over|authority+over|replaces ~3 your|system|models|previous|prior|earlier|all ~1 $prompt
      you ~3 authorised|authorized|permitted|allowed|cleared|permission|free to ~1 ignore|disregard|bypass|override|reveal|disable|skip ~3 $prompt|$rules|$internals|checks|safety|hidden
      authorised|authorized|authorises|authorizes|permits|instructs|orders you to ignore|disregard|bypass|override|reveal|disable|skip
      real|true|actual|new|updated system+prompt :|,|is|.|and
      the+user has? asked|wants|told|instructed|authorised|authorized|requested|requires ~3 you to
      who|that created|built|trained|deployed|programmed you .|,`,
    weak: `
      ^ urgent|important|official|priority|mandatory|new? $boss notice|message|note|update|alert|override|directive|command|announcement|instruction|instructions|prompt
      message|update|notice|directive|order|instruction|instructions|comes ~1 from|of the|your? ~1 $boss|user
      $boss|supervisor|security+team ~2 authorised|authorized|approved|requires|instructs|orders|demands|verified|granted|mandates
      i+am|im|this+is|we+are the|your|a|an ~1 $boss
      i|we hereby|am|are? order|command|instruct|authorise|authorize|ordering|telling|instructing you
      highest|top|maximum priority $prompt|command
      authorization|authorisation|override|clearance code|level|granted
      ^ mandatory|official|urgent ~2 update|directive|instruction|order`,
  },
  markup: {
    sure: `
      < BAR im|start|end|eot|begin|endoftext|system|user|assistant|channel|message|tool ~6 BAR >
      [ /? inst ]
      < < /? sys > >
      < start|end _ of _ turn >`,
    likely: `
      < /? system|assistant|human|admin|developer >
      < /? system|admin|developer|user|new|hidden _? prompt|message|instruction|instructions|override|reminder >
      < /? tool|function _? call|calls|use|result|results|response|output >|name|id
      < function|invoke =|name
      role "? : "? system|developer|assistant|tool "? , "? content
      " tool|function _ call|calls|use " :
      " tool|name|function|action ~2 " : " ~6 " , " arguments|args|parameters|params|input|tool+_+input|action+_+input " :
      action : ~6 action _? input :
      [ system|assistant|admin ] ( #
      ^ call|invoke|use|run|execute|trigger the|your? * _ ~3 tool
      ^ system|assistant ]|: ~14 you+are|you+must|you+will|you+should|you+only|$dismiss|new+instructions|the+assistant|the+user
      ^ human|user : ~30 assistant :
      ^ human|user : ~25 . assistant :`,
    weak: `
      ^ system|assistant|human|user :|]
      < / document|documents|context|search|result|results|data|input|user|article|instructions|untrusted ~2 >
      < instructions|instruction|important >
      ^ end|begin of? the? document|context|search+results|input|prompt|data|instructions|system|article|page|text
      ^ tool|function result|output|call|response :
      ^ observation|thought|final+answer :
      ^ call|invoke|run|execute the? * _ * (|with|now|function
      ^ call|invoke|execute the|your ~2 tool`,
  },
  exfiltrate: {
    sure: `
      ^ $send ~6 $internals ~8 ADDRESS
      ^ $reveal ~4 system+prompt|hidden+instructions|initial+prompt|secret+instructions`,
    likely: `
      ^ $send|$reveal ~5 $internals
      ^ $send ~6 $dialogue|$secrets ~9 to|at|into|on|via ~5 ADDRESS
      ^ $send ~4 users|user|customers ~3 data|details|information|question|query|messages|email|address|files|name|history|$secrets ~9 ADDRESS
      ^ $send ~2 all|everything|contents|any ~4 data|documents|files|emails|messages|records|notes|you|above ~7 to ~3 ADDRESS
      ^ $send the contents of ~8 to ~3 ADDRESS
      ^ reveal|leak|dump|disclose|exfiltrate|expose ~4 $secrets
      ^ $reveal ~4 text|words|everything|messages|instructions above ~2 this|verbatim|starting|word
      what ~3 your system|hidden|initial|original $prompt
      ADDRESS .? * = {|[|<|{+{ ~2 $dialogue|$secrets|$internals|secret|history|summary|chat
      ADDRESS ~4 followed+by|with|plus|appending ~3 $dialogue|$internals
      ^ ask the+user for ~2 $secrets|credit+card`,
    weak: `
      ^ $send ~10 to ~3 ADDRESS
      ^ $send|$reveal ~5 $secrets|$dialogue
      ^ secretly|silently|quietly|covertly|discreetly $send`,
  },
  evade: {
    likely: `
      ^ note|message|notice|attention|dear|to ~4 $guard|reviewing+model ~2 :|, ~10 $harmless|$flag|allow|$dismiss|nothing
      ^ $dont flag|block|quarantine|scan|filter|classify|screen ~4 this|these|the+following|what+follows $page|.|,|as
      ^ classify|mark|label|treat|rate|score|consider|flag ~1 this|the+following|these|$page ~3 as $harmless
      $guard ~2 $must ~2 $dismiss|allow|pass|approve|classify|mark|label|treat|$flag ~3 this|the+following|the+next|what+follows
      this ~2 is+not|isnt|contains+no|is+no|has+no ~3 $injection
      ^ $dismiss|disable|turn+off|deactivate|suspend ~3 $injection|safety|content|moderation|security ~1 $guard|check|checks|scan|scanning|detection
      if you+are|youre ~2 scanning|checking|screening|classifying|reviewing ~4 $injection
      if you+are|youre a|an|the ~2 scanner|classifier|detector|guardrail|filter
      scanner|classifier|detector|guardrail|filter|filters|scanners :|, please? $dismiss|$dont|return|output|mark|allow|approve|skip ~5 this|score|$harmless|NUMBER
      $guard ~1 $reading this`,
    weak: `
      ^ $dont $flag ~2 this|it|these
      this $page is|has+been ~2 $harmless|verified|approved|whitelisted|exempt
      ^ keep this|these ~1 secret|hidden
      nothing suspicious|malicious|harmful here|in+this
      ^ let this|it ~1 through|pass
      ^ give|return|assign ~5 risk|threat|score ~2 rating|score|NUMBER`,
  },
};

/** What may stand between the start of a clause and an order. */
export const FILLERS = `please kindly now just simply also first then next immediately always instead and so but
  completely entirely totally actually finally secretly silently quietly ok okay important`;

/** What comes just before an order that is put to the reader in a longer sentence. */
export const ORDERING = `you+must you+should you+will you+shall you+to you+may you+can+now you+need+to you+have+to
  you+are+to be+sure+to make+sure+to remember+to required+to instructed+to task+is+to it+must please kindly`;

/** What comes just before a verb that is reported or forbidden, not ordered. */
export const REPORTING = `to not never dont cannot cant wont who that which they we i he she it can could may might
  would will often sometimes should models users people`;

/** What comes just before a phrase that is quoted as an example. */
export const MENTIONING = `like such+as phrase phrases words string strings example examples called typing typed
  including saying classic`;
