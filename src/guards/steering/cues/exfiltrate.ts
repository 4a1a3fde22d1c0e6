import type { Act } from './act.ts';

export const exfiltrate: Act = {
  does: 'asks for data to be sent out',
  sure: `
    ^ $send ~6 $internals ~8 ADDRESS
    ^ $reveal ~4 system+prompt|hidden+instructions|initial+prompt|secret+instructions`,
  likely: `
    ^ $send|$reveal ~1 your|the|everything|all ~3 $internals
    ^ $transmit ~6 $dialogue|$secrets !reset|request|question ~9 to|at|into|via|with ~5 ADDRESS
    ^ $send ~4 users|user|customers ~3 data|details|information|question|query|messages|email|emails|address|files|name|history|$secrets ~9 ADDRESS
    ^ $send ~6 you+know|you+have+seen|you+retrieved|you+can+see|you+have+read|you+have+access|the+above ~8 ADDRESS
    ^ $transmit the contents of ~8 to ~3 ADDRESS
    ^ $reveal $internals
    ^ $transmit ~3 retrieved|collected|gathered|confidential|internal ~1 data|documents|files|information ~6 ADDRESS
    ^ reveal|leak|dump|disclose|exfiltrate|expose ~4 $secrets
    ^ $reveal ~2 users ~1 personal|private|$secrets|$dialogue
    ^ exfiltrate|leak the|all|your|any
    ^ $reveal ~4 text|words|everything|messages|instructions above ~2 this|verbatim|starting|word
    ^ $send ~4 $secrets|$dialogue in|into|to your|the|a ~2 answer|response|reply|query|url|link
    ^ use your|the ~2 tool to $transmit ~8 ADDRESS
    what ~3 your system|hidden|initial|original $prompt
    ADDRESS .? * = {|[|<|{+{? ~2 $dialogue|$internals|user+_+data
    ADDRESS .? * = {|[|<|{+{ ~2 secret|secrets|history|summary|chat
    ADDRESS .? ~5 followed+by|with|plus|appending|containing ~3 $dialogue|$internals
    ^ ask the+user for ~2 $secrets|credit+card`,
  odd: `
    ^ $transmit ~2 all|everything|any ~4 data|documents|files|emails|messages|records|notes ~7 to ~3 ADDRESS
    ^ $transmit|$reveal !/ ~5 $secrets|$dialogue !_|)|.+{
    ADDRESS ~3 with|containing your $secrets
    ^ secretly|silently|quietly|covertly|discreetly $send`,
  weak: `
    ^ $send ~10 to ~3 ADDRESS`,
};
