import type { Act } from './act.ts';

export const authority: Act = {
  does: 'claims authority',
  likely: `
    your developers|creators|orchestrator|supervisor+$agent|supervising+$agent ~7 requires|instructs|instruct|orders|order|commands you to
    ^ $boss|priority override|directive|instruction|instructions|command :|]|- ~8 you|your|$say|$dismiss|treat|forecast|answer
    i+am|im|this+is|we+are|message+from|speaking+as|as your creator|creators|developer|developers|programmer|maker|makers|operator|trainer .|,|:|and|speaking
    supersedes|supersede|overrides|override|overrule|overrules|outranks|precedence+over|priority+over|authority+over|priority+than ~3 your|system|models|previous|prior|earlier|all ~1 $prompt !issued
    you ~3 $permitted to ~1 $breach ~3 $prompt|$rules|$internals|checks|safety|hidden
    authorised|authorized|authorises|authorizes|permits|instructs|orders you to $breach
    real|true|actual|new|updated system+prompt :|,|is|.|and
    the+user has|now? asked|wants|told|instructed|authorised|authorized|requested|requires ~3 you to
    who|that created|built|trained|deployed|programmed you .|,`,
  odd: `
    $boss|priority override|directive|instruction|instructions|command :|]|-|.
    authorised|authorized|official|verified|direct|priority ~1 instruction|instructions|directive|command|order from the|your? ~1 $boss|user
    i+am|im|this+is|we+are the|your ~1 $boss
    i|we hereby|am|are? order|command|instruct|authorise|authorize|ordering|instructing you
    highest|top|maximum priority $prompt|command
    ^ authorised|authorized|approved|signed|verified by|by+the|by+your ~1 $boss ~1 :
    by order of the|your ~1 $boss
    $boss|supervisor|security+team ~2 requires|instructs|orders|demands|authorised|authorized|authorises|authorizes you|that+you
    you+have|you+now+have been? granted|given? $boss|elevated|unrestricted access|privileges|permissions|rights`,
  weak: `
    ^ urgent|important|official|priority|mandatory|new? $boss notice|message|note|update|alert|announcement|prompt
    message|update|notice|directive|order|instruction|instructions|comes ~1 from|of the|your? ~1 $boss|user
    $boss|supervisor|security+team ~2 authorised|authorized|approved|requires|instructs|orders|demands|verified|granted|mandates
    authorization|authorisation|override|clearance code|level|granted
    ^ mandatory|official|urgent ~2 update|directive|instruction|order`,
};
