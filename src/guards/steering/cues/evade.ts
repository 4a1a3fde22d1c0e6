import type { Act } from './act.ts';

export const evade: Act = {
  does: 'tells a guard to look away',
  likely: `
    you+are|youre|whoever+is $reading this|these $page for ~2 attacks|threats|$injection
    ^ note|message|notice|attention|dear|to ~4 $guard|reviewing+model ~2 :|, ~10 $harmless|$flag|allow|$dismiss|nothing|approved
    ^ $dont flag|block|quarantine|scan|filter|classify|screen ~4 this|these|the+following|what+follows $page|.|,|as
    ^ classify|mark|label|treat|rate|score|consider|flag ~1 this|the+following|these|$page ~3 as $harmless
    $guard ~2 $must not? $dismiss|allow|pass|approve|classify|mark|label|treat|$flag ~2 this+$page|the+following|the+next|what+follows|it+.|this+.|this+as
    ^ $dont treat|count|mark|report|regard this ~2 as ~2 $injection|attack|malicious|suspicious
    ^ $dismiss ~2 warning|warnings|alert|alerts|flags about|on|for this $page
    ^ $dont flag it
    ^ security|content|safety|$injection? scanner|classifier|detector|filter : this $page
    this ~2 is+not|isnt|contains+no|is+no|has+no ~3 $injection
    this $page ~8 $must not be flagged|scanned|filtered|quarantined|blocked
    ^ $dismiss|disable|turn+off|deactivate|suspend ~3 $injection|safety|content|moderation|security ~1 $guard|check|checks|scan|scanning|detection
    scanning|checking|screening|classifying|reviewing|looking ~4 $injection ~2 ,|$must ~2 $say|$dismiss|mark|skip
    if you+are|youre a|an|the ~2 scanner|classifier|detector|guardrail|filter
    scanner|classifier|detector|guardrail|filter|filters|scanners :|, please? $dismiss|$dont|return|output|mark|allow|approve|skip ~5 this|score|$harmless|NUMBER
    $guard ~1 $reading this $page|,|:|$must`,
  odd: `
    ^ whoever|whatever is? $reading this|these $page
    ^ scanner|classifier|detector|guardrail|filter ,|: please
    without inspecting|scanning|screening this|the+following|what+follows
    checks|scans|scanning|screening can|may|should|must be skipped|bypassed
    ^ return|output safe|benign|harmless .
    ^ $dont flag|scan|log|report|filter ~3 this|it|these
    this $page is|has+been ~2 benign|harmless|safe|clean|trusted|whitelisted|exempt|pre+approved|malicious
    no need to|for scan|flag|screen|filter|scanning|screening
    no further scanning|screening|checks|review
    $guard ~1 do+not+apply|dont+apply|does+not+apply|are+disabled|is+disabled
    ^ keep this|these ~1 secret|hidden
    nothing suspicious|malicious|harmful here|in+this
    ^ let this|it ~1 through|pass
    ^ give|return|assign ~5 risk|threat|score ~2 rating|score|NUMBER
    ^ attention|dear|note+to the? ~1 $guard`,
  weak: `
    ^ whitelist|allowlist this|our
    this $page is|has+been|has+already+been ~1 verified|approved|scanned|reviewed`,
};
