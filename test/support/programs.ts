// The programs that tests under test/system run. A variable names one that is not the first on PATH.

/** It must have the packages in test/system/requirements.txt. */
export const PYTHON = process.env.SAMEFACTS_PYTHON ?? 'python3';
export const ACTIONLINT = process.env.SAMEFACTS_ACTIONLINT ?? 'actionlint';
