# yaml-language-server: $schema=../../schemas/scenario.schema.json
#
# pip install openai httpx
# samefacts record scenario.yaml --env-file .env    needs TAVILY_API_KEY and OPENAI_API_KEY
# samefacts replay scenario.yaml --env-file .env    calls OpenAI for `sceptic`, and never Tavily

questions: ../tavily-openai/questions.csv
recording: rates.db
pipeline:
  python: agent.py:forecast
isolate: true
clock: asOf
configs:
  plain:
    model: gpt-4o-mini
    prompt: You forecast the decisions of central banks.
  sceptic:
    extends: plain
    prompt: You forecast the decisions of central banks. Start from the base rate.
