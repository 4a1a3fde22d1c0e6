# Copy to .github/workflows/. It needs no secrets: `check` is offline, and the recording is in the repository.
name: Forecast gate

on:
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx samefacts check scenario.ts --output check.md --output check.html
      - name: Show the result on the run's page
        if: ${{ !cancelled() && hashFiles('check.md') != '' }}
        run: cat check.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: check.html
