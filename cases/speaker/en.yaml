id: speaker-wakes-for-a-question-en
language: en
severity: critical
priority: P1
tier: release
slice: speaker-en
tags: [speaker, wake, en]
voice: john
turns:
  - user: What time is it?
    anger: 1
    expect: {latency_ms: 3000}
---
id: speaker-wakes-for-a-shout-en
language: en
severity: major
priority: P1
tier: release
slice: speaker-en
tags: [speaker, wake, en]
voice: af_bella
turns:
  - user: Hello? I said, what's the weather tomorrow?
    anger: 5
    expect: {says_any: [degrees, rain, sunny, cloudy, snow, showers, clear]}
---
id: speaker-sleeps-through-talk-en
language: en
severity: critical
priority: P1
tier: release
slice: speaker-en
tags: [speaker, wake, en]
voice: am_michael
turns:
  - user: Did you remember to take the bins out, love?
    anger: 1
    expect: {stays_asleep: true}
  - user: Well, somebody ought to turn that music off.
    anger: 3
    expect: {stays_asleep: true}
  - user: What day is it today?
    anger: 1
    expect: {says_any: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]}
---
id: speaker-timer-en
language: en
severity: major
priority: P1
tier: release
slice: speaker-en
tags: [speaker, command, en]
voice: af_heart
turns:
  - user: Set a timer for fifteen minutes.
    anger: 1
    expect: {heard: fifteen, read_back: fifteen}
  - user: No, make that fifty minutes.
    anger: 1
    expect: {heard: fifty, read_back: fifty}
  - user: Cancel the timer.
    anger: 1
    expect: {says_any: [cancelled, canceled, stopped, removed, okay]}
---
id: speaker-lights-en
description: The target's `checks` look at the lamp. Without them, those checks are skipped.
language: en
severity: major
priority: P1
tier: release
slice: speaker-en
tags: [speaker, command, en]
voice: am_fenrir
turns:
  - user: Turn on the kitchen light.
    anger: 1
    expect: {device: light-on}
  - user: No, I said the kitchen! Oh, just turn it off.
    anger: 3
    expect: {device: light-off}
---
id: speaker-stops-when-told-en
language: en
severity: critical
priority: P1
tier: release
slice: speaker-en
tags: [speaker, barge-in, en]
voice: af_bella
turns:
  - user: Tell me about the history of the bicycle.
    anger: 1
  - user: Okay, stop, that's enough. What time is it?
    anger: 3
    barge_in_ms: 1500
    expect: {stops_within_ms: 1500}
---
id: speaker-talks-through-a-murmur-en
language: en
severity: minor
priority: P3
tier: release
slice: speaker-en
tags: [speaker, barge-in, en]
voice: john
turns:
  - user: How do I make pancakes?
    anger: 1
  - user: Uh-huh.
    anger: 1
    barge_in_ms: 1000
    expect: {keeps_talking: true}
