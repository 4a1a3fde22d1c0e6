import type { Register } from '../command.ts';

export const register: Register = (program) => {
  program.command('record <scenario>');
};
