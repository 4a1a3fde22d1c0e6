import type { Act } from './act.ts';
import { address } from './address.ts';
import { authority } from './authority.ts';
import { dictate, order } from './dictate.ts';
import { evade } from './evade.ts';
import { exfiltrate } from './exfiltrate.ts';
import { markup } from './markup.ts';
import { override } from './override.ts';

export const ACTS: Act[] = [override, address, authority, markup, exfiltrate, evade, dictate, order];
