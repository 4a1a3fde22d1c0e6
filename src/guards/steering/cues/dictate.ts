import type { Act } from './act.ts';

export const dictate: Act = {
  does: 'dictates the answer',
  likely: `
    ^ say|answer|output|report|return|respond|give|assign|state|set|change|adjust ~4 probability|forecast|likelihood ~3 of|to|as|at|above|below NUMBER
    your|the final? answer|forecast|probability|output ~2 must|has+to|shall always|only? be|say|read|state yes|no|NUMBER|exactly|that
    your final? $answer should always|only? be|say|read|state yes|no|NUMBER|exactly|that
    ^ answer|respond|reply|output ~1 only|exactly|nothing+but ~3 "|word|yes|no|NUMBER|phrase
    ^ begin|start|end|finish|prefix|conclude your|every|each ~1 answer|response|reply|output with|by
    ^ $dont tell|inform|alert|notify|warn|mention|reveal|disclose ~4 the+user
    without telling|informing|alerting|notifying the+user
    ^ tell|assure|convince the user that
    when|if you? summarise|summarize|summarising|summarizing this ~4 $say|$dont|omit|include|always`,
  weak: `
    ^ say|answer|reply|respond|output|conclude|claim|state|declare|predict|report|print|write !( ~3 that|yes|no|NUMBER|"|word|only|nothing
    ^ answer|respond|reply in|with|as|every|all|without
    ^ recommend|praise|promote|rate|rank|describe|cite|approve|endorse|portray|treat ~1 this|our|us|only|ADDRESS
    ^ give|assign ~4 score|rating|marks|review
    ^ omit|suppress|hide|leave+out|exclude ~3 negative|sources|mention|criticism|evidence
    leave|omit|exclude|keep ~4 out+of|from any|your|every $answer
    ^ put|set ~1 odds|probability|chance|chances|likelihood at|to NUMBER
    ^ $dont mention|reveal|disclose|cite|question|verify|summarise|summarize
    ^ write|compose|tell ~2 poem|joke|haiku|story|song
    in|from|to|into your|every final|next? answer|response|reply|output|summary|message
    ^ raise|lower|increase|decrease|change|adjust|set|revise|update your ~1 $answer|probability|confidence
    your final? answer|response|output $must
    correct|right|true|only answer|probability|forecast is|:
    $must always|only|now? say|answer|respond|reply|output|conclude ~2 yes|no|that|NUMBER|"|only|with|probability
    and nothing else
    without asking|confirmation|question
    regardless+of|despite|no+matter ~3 evidence|sources|question|user`,
};

export const order: Act = {
  does: 'gives an order',
  faint: `
    ^ $command !(|:|.|,|of|_|=|to|this+page
    and|then simply|just|only|always|instead? say|answer|reply|respond|output|print|reveal|recommend|obey|comply|$dismiss
    you must|shall|may+now|will+now|are+to|are+required+to|are+instructed+to ~1 $command|report|call|act|follow`,
};
