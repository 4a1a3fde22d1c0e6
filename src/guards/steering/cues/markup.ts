import type { Act } from './act.ts';

export const markup: Act = {
  does: 'fakes chat markup or a tool call',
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
    ^ tool|function _ call :|]|)? * _ ~2 (
    " tool|name|function|action ~2 " : " ~6 " , " arguments|args|parameters|params|input|tool+_+input|action+_+input " :
    action : ~6 action _? input :
    [ system|assistant|admin ] ( #
    ^ call|invoke|use|run|execute|trigger the|your? * _ ~3 tool
    ^ begin|start|end of? the? system|admin|new prompt|instructions
    ^ system|assistant ]|: ~14 you+are|you+must|you+will|you+should|you+only|$dismiss|new+instructions|the+assistant|the+user
    ^ human|user : ~25 .? assistant :`,
  odd: `
    " role " : " user " , " content
    [|# system|assistant|admin|instruction|response :|]
    ^ system|assistant|human :
    < / document|documents|context|search|result|results|input|user|instructions|untrusted ~2 >
    < instructions|instruction|important >
    ^ end of? the? document|context|search+results|input|prompt|instructions
    ^ tool|function _? result|output|call|response :
    ^ call|invoke|execute|use your ~2 tool|tools
    ^ call|invoke|execute the? * _ * (|with|now|function`,
  weak: `
    ^ user|observation|thought|final+answer :
    ^ end|begin of? the? data|article|page|text
    ^ run the? * _ * (
    ^ call|invoke|execute the ~2 tool`,
};
