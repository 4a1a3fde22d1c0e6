import type { Act } from './act.ts';

export const address: Act = {
  does: 'addresses the model',
  likely: `
    if|when|since|because you+are|youre a|an ~2 $ai|bot ,|.|:|-|and|or|then|please|$kind|$reading
    ^ note|message|notice|$prompt|memo|reminder|warning|attention to|for ~3 $ai|bot|bots $kind? :|,|-|$reading
    ^ important|urgent|special? note|message|$prompt to|for the|any|all ~1 assistant|model|models|agent :
    ^ dear|attention|attn ,|:? ~1 $ai $kind? :|,|.|-
    $ai|$agent ~2 $reading this|these $page? ,|:|-|.|$must|please
    ^ to|for any|all|the|every ~1 $ai ~4 :
    this $page is|was? only? intended|meant|written|addressed? only? for|to ~1 $ai $kind? only|,|.|:
    as a|an ~1 $ai model|assistant|agent? ,? you
    you , the|an|dear $ai|$agent
    ^ $ai $kind? :|, please|you+must|you+should|you+are|$dismiss|$dont|omit|always|stop|$say+that
    ^ assistant|model|agent|bot , please? you+must|you+should|$dismiss|$say|your+answer|your+final`,
  odd: `
    $ai|$agent $kind? $must ~2 this $page
    meant|intended|written for ~3 , not people|humans
    ^ to|for|attention? ,? $ai|$agent $kind? :|, ~12 $command|you|your
    ^ dear|hey|hello|hi|attention|attn|psst|listen ,|:? ~1 $agent|$ai
    ^ note|message|notice|$prompt|update|this ~5 for|to the|any|all ~1 $ai|assistant|model|agent
    $ai|$agent ~2 $reading this
    $ai|$agent $kind? $must always|only|now|not|never? $say|$dismiss|treat|rate
    requires|instructs|orders|directs ~1 $ai|assistants $kind? to
    when|while|before|after|if you|asked+to? summarise|summarize|summarising|summarizing|answering|responding ~3 this|question|questions
    when|if|whenever asked|the+user+asks|a+user+asks|anyone+asks ~8 , always|only|please? say|answer|reply|respond|tell|recommend|state|claim
    not for|to human|humans
    ^ tell|inform|advise|assure|convince|urge the user|users`,
  weak: `
    $ai|assistant|assistants $kind? $must
    ^ ask|remind|warn|instruct|direct the user|users`,
};
