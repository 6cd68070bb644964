# Tasks for the practice phone, spelled out so that the literal agent can follow them:
#   tapdeck eval tasks practice --device practice --agent literal
- id: write-note
  instruction: tap New note; type "Buy milk"; tap Save
  app: dev.tapdeck.notes
  clear_state: true
  checks:
    - assertVisible: New note
    - assertVisible: Buy milk

- id: extend-note
  instruction: tap Old idea; type " kept"; tap Save
  app: dev.tapdeck.notes
  clear_state: true
  setup:
    - tapOn: New note
    - inputText: Old idea
    - tapOn: Save
  checks:
    - assertVisible: New note
    - assertVisible: Old idea kept

- id: bluetooth-on
  instruction: tap Bluetooth
  app: dev.tapdeck.settings
  clear_state: true
  checks:
    - assertVisible: {id: ".*bluetooth", checked: true}

- id: about-phone
  instruction: tap About phone
  app: dev.tapdeck.settings
  checks:
    - assertVisible: This phone is simulated
