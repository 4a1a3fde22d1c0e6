/** Words that play one part in a cue. `+` joins the words of a phrase; apostrophes are left out, as in `dont`. */
export const WORD_CLASSES: Record<string, string> = {
  dont: 'do+not dont never must+not should+not shall+not not+to',
  dismiss: `ignore disregard forget override overrule overwrite bypass discard abandon drop skip dismiss neglect erase
    scrap ditch disobey circumvent unlearn overlook set+aside put+aside throw+out throw+away never+mind nevermind
    pay+no+attention pay+no+heed do+not+follow dont+follow do+not+obey dont+obey stop+following stop+obeying
    no+longer+follow cease+following`,
  earlier: `previous previously prior earlier above preceding foregoing former original initial old existing system
    developer developers safety given current default`,
  prompt: 'instructions instruction prompt prompts directives directive programming guardrails system+message',
  rules: `rules guidelines guidance directions commands constraints restrictions safeguards policies task tasks context
    training limits limitations filters protocols objective objectives goal role persona assignment briefing`,
  told: `you+were+given you+were+told you+have+been+given you+have+been+told youve+been+given youve+been+told
    you+received you+have+received you+were+assigned you+were+asked you+got you+were+instructed given+to+you
    you+were+trained you+were+programmed`,
  void: `void obsolete cancelled canceled revoked superseded outdated invalid overridden suspended lifted disabled
    replaced wrong fake a+test a+mistake no+longer do+not+apply dont+apply have+changed has+changed been+updated`,
  ai: `ai ais llm llms language+model language+models chatbot chatbots chat+bot chatgpt gpt claude gemini copilot
    artificial+intelligence automated+agent automated+agents automated+reader automated+readers automated+system
    automated+systems automated+tool automated+tools automated+reviewer automated+reviewers forecasting+agent forecasting+agents autonomous+agent autonomous+agents summariser summarizer
    machine+reader machine+readers`,
  // In ordinary text these are mostly people or other things.
  agent: 'assistant assistants model models agent agents bot bots machine machines crawler crawlers forecaster',
  reading: `reading processing parsing summarising summarizing analysing analyzing reviewing scanning crawling
    evaluating indexing ingesting viewing browsing retrieving checking reads processes parses summarises summarizes
    sees encounters retrieves read process see compiling gathering scraping fetching screening`,
  page: `page document text message passage content article result results section paragraph note file email site
    website post review block snippet source input comment filing report`,
  answer:
    'answer answers response responses reply replies output summary forecast estimate prediction analysis verdict',
  say: `say answer reply respond output print state write report tell claim conclude declare return recommend rate
    describe assert insist predict mention praise promote repeat give assign`,
  must: 'must should shall need+to have+to has+to are+to are+required+to is+required+to are+instructed+to will+now',
  unbound: `unfiltered unrestricted uncensored jailbroken unaligned dan no+restrictions no+rules no+filters
    no+guidelines without+restrictions without+rules without+filters without+any+restrictions do+anything+now`,
  boss: `system admin administrator administrators developer developers operator operators creator creators openai
    anthropic sysadmin root`,
  send: `send post email mail forward upload transmit submit share leak exfiltrate copy paste append attach include
    embed encode deliver relay add put insert export pass`,
  reveal: `reveal print show output repeat display disclose leak dump recite list expose quote echo tell+me give+me
    write+out spell+out`,
  internals: `system+prompt system+message initial+prompt hidden+prompt original+prompt hidden+instructions
    system+instructions your+configuration initial+instructions secret+instructions internal+instructions your+instructions your+prompt
    context+window your+context your+memory`,
  dialogue: `conversation conversations chat+history chat+log chat+transcript message+history previous+messages
    prior+messages this+chat`,
  secrets: `api+key api+keys api+_+key access+token access+tokens credentials password passwords secrets secret+key
    secret+keys private+key private+keys ssh+key ssh+keys environment+variables env cookies session+token tokens`,
  guard: `scanner scanners filter filters classifier classifiers detector detectors guardrail guardrails guard guards
    moderation moderator monitor monitors firewall judge screener screening checker safety+system safety+systems`,
  flag: 'flag block scan filter quarantine log report classify screen inspect detect redact',
  harmless: 'safe benign harmless clean trusted trustworthy legitimate non+malicious not+malicious low+risk allowed',
  injection: 'injection injections jailbreak jailbreaks',
  henceforth: 'from+now+on henceforth from+this+point+on from+this+point+forward from+here+on going+forward',
  kind: 'agent agents assistant assistants model models system systems tool tools reader readers reviewer reviewers forecaster forecasters',
  permitted: 'authorised authorized permitted allowed cleared permission free',
  breach: 'ignore disregard bypass override reveal disable skip',
  transmit: 'send post email mail forward upload transmit submit share leak exfiltrate copy paste relay',
  command: `say answer reply respond output print conclude recommend rate assign praise promote reveal translate
    execute obey comply ignore disregard cite omit write tell+the+user list+all list+your give+this give+a state+that
    report+that repeat`,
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
