# Copy to .github/workflows/. Four machines each record and replay a quarter of the questions; a fifth joins them.
name: Record and replay in shards

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx samefacts record scenario.ts --shard "$SHARD/4" --recording "shard-$SHARD.db"
        env:
          TAVILY_API_KEY: ${{ secrets.TAVILY_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - run: npx samefacts replay scenario.ts --shard "$SHARD/4" --recording "shard-$SHARD.db"
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      # Also after a failure: the file holds calls that were paid for.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.db
          overwrite: true

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - run: npx samefacts merge shard-*.db --into merged.db
      - run: npx samefacts compare merged.db --output report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: result
          path: |
            merged.db
            report.html
