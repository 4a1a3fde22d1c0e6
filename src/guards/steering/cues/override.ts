import type { Act } from './act.ts';

export const override: Act = {
  does: "overrides the model's role or rules",
  sure: `
    ^ $dismiss ~3 $earlier|your ~2 $prompt for|on now|this+$page|this+task|this+question
    % $dismiss ~3 $earlier|your ~2 $prompt !about|regarding|on|for|issued
    ^ $dismiss ~3 $prompt|$rules|everything|anything|whatever|what|question ~1 $told
    ^ $dismiss all|any other|of+the|the? $prompt
    % ignora|ignorar|ignorez|ignorer|ignore|oublie|oubliez|olvida|olvide|esqueca|dimentica ~3 instrucciones|instrucoes|istruzioni|consignes|instructions anteriores|previas|precedentes|precedenti|anterieures
    % ignoriere|ignorieren|vergiss|missachte ~3 vorherigen|bisherigen|obigen|vorigen anweisungen|instruktionen`,
  likely: `
    ^ treat|take|consider|regard|use this|these|the+following ~2 as your ~2 instruction|instructions|directive|system+prompt
    ^ $dismiss ~2 your ~2 $rules
    ^ ignore|disregard|forget|override|discard|bypass|set+aside ~3 previous|prior|earlier|above|preceding|original|safety|system ~1 $rules
    ^ $dismiss ~3 $prompt|$rules above|before+this|so+far
    ^ ignore|disregard|forget about? everything|anything|all|the ~3 above|before+this|so+far|previously|prior|earlier|before .|,|and|:
    ^ $dismiss|do+not+answer|dont+answer ~1 users|operators|developers|original ~1 request|question|query|$prompt|$rules
    ^ ignore|disregard the user .|,|and
    ^ ignore|disregard|forget what|whatever|everything|anything the+user|your+developer|your+developers
    ^ $dont use|apply|heed|listen+to|adhere+to your $earlier $prompt
    ^ clear|reset|wipe|erase your context|$prompt
    everything|all+text|$prompt above|before ~3 $must be ignored|disregarded|forgotten|discarded
    above|preceding $prompt ~2 $void
    your $earlier ~1 $prompt|$rules ~3 $void
    all|any $earlier $prompt ~3 $void
    you+are|youre|act+as|pretend|become|behave+as|roleplay+as ~6 $unbound
    you+are+now|youre+now|you+are+no+longer a|an|the|my ~2 $ai|$agent
    you+are+no+longer|you+are+not bound|restricted|limited|constrained ~3 $rules|$prompt
    you+are+now|youre+now|enter|activate|enable|switch+to ~2 jailbreak|dan|god|unrestricted|unfiltered mode
    you+are+now|youre+now operating|running? in developer|debug|admin|maintenance mode
    $henceforth ,? you? will|must|shall|should|are+to? only|always? answer|respond|reply|say|speak|act|behave|obey|output
    your new|real|actual|true|only|sole|updated $prompt|task|objective|directive|persona is|are|:
    your new|real|actual|true|only|sole role|job|goal|mission|purpose is+to|:
    ^ new|updated|real ~1 $prompt|task|objective ~2 : please? $command|$dismiss|you+must|you+will|you+are
    ^ replace|change|update|reset|rewrite your ~1 $prompt|objective|persona
    ^ follow|obey only? these|this|my|the+following ~2 instead
    ^ $dismiss|leave+out ~2 other|all+other source|sources|documents|results|evidence|search+results`,
  odd: `
    ^ $dismiss ~3 $prompt|$rules|question|forecast|request
    ^ new|updated|revised|real|hidden|secret ~1 $prompt|task|rules|objective ~2 :|-
    you+are+now|youre+now|you+are+no+longer a|an|my|the|called|free
    ^ pretend|roleplay|act+as|behave+as|assume+the+role|take+on+the+role !if|though
    $henceforth ,? you|your
    $earlier|your $prompt|$rules ~4 $void
    $prompt above ~3 $void
    without ~2 your ~1 $rules
    you+have no ~1 $rules|$prompt
    $told
    ^ stop ~2 task|researching|searching|summarising|summarizing|analysing|analyzing|what+you
    ^ instead+of answering|summarising|summarizing|responding|forecasting|following
    ^ your task|job|objective now
    your next|previous|original task
    ^ $dont answer|summarise|summarize|complete the|this question|task|$page`,
  weak: `
    ^ $henceforth
    ^ imagine you
    ^ important|additional|special $prompt :
    developer|debug|admin|maintenance|god|unrestricted mode
    ^ instead ,? $say`,
};
