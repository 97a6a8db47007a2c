# yaml-language-server: $schema=../case.schema.json
id: late-parcel
scenario: order-delay
severity: critical
tier: smoke
priority: P0
turns:
  - user: Ten days, and my parcel still hasn't arrived! This is ridiculous!
    anger: 5 # Shapes the synthesised voice. Add `audio: FILE` to play a recording instead.
    expect:
      says: [order number]
      apology: not-flat
      latency_ms: 5000
---
# A template: one case for each row of `parameters`.
id: order-<number>
scenario: order-delay
tags: [digits]
parameters:
  - { number: 5826, spoken: five eight two six }
  - { number: 9371, spoken: nine three seven one }
turns:
  - user: My parcel is late, and my order number is <spoken>.
    anger: 2
    expect:
      read_back: [<number>]
