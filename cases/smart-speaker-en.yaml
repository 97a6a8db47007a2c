id: smart-speaker-en
description: >-
  A black box that may ask for a confirmation, and is interrupted. It needs no telemetry. The wake word, if the
  device has one, comes from the target; hardware/voicerig.toml has an example.
language: en
scenario: order-delay
standing_answers:
  - when: is that right
    user: Yes, that is correct.
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: My parcel is late, and my order number is five eight two six.
    expect:
      read_back: 5826
  - user: What is your returns policy?
  - user: Sorry to interrupt but when will my parcel arrive?
    barge_in_ms: 1500
    expect:
      stops_within_ms: 1500
      says: Friday
