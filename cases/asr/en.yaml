id: asr-order-numbers-en
language: en
severity: critical
priority: P1
tier: release
slice: asr-en
tags: [asr, digits, en]
voice: am_michael
turns:
  - user: The order number is seven zero five, one eight two six.
    anger: 1
    expect: {heard: 7051826}
  - user: Sorry, the other one is nine double four, three oh one.
    anger: 1
    expect: {heard: 944301}
  - user: For the last time, it's two two eight, zero zero six!
    anger: 4
    expect: {heard: 228006}
---
id: asr-amounts-and-dates-en
language: en
severity: major
priority: P1
tier: release
slice: asr-en
tags: [asr, digits, en]
voice: af_heart
turns:
  - user: You charged me fifteen dollars, and it should have been thirteen.
    anger: 3
    expect: {heard: [fifteen, thirteen]}
  - user: Then another sixty on the third of March.
    anger: 3
    expect: {heard: [sixty, March]}
  - user: You can ring me after half past four.
    anger: 1
    expect: {heard: half past four}
---
id: asr-peoples-names-en
language: en
severity: major
priority: P1
tier: release
slice: asr-en
tags: [asr, names, en]
voice: af_bella
turns:
  - user: It's under Siobhan Murphy.
    anger: 1
    expect: {heard: [Siobhan, Murphy]}
  - user: Or it might be my husband's name, Rajesh Patel.
    anger: 1
    expect: {heard: [Rajesh, Patel]}
  - user: The neighbour who signed is Mrs Nguyen.
    anger: 1
    expect: {heard: Nguyen}
---
id: asr-place-names-en
language: en
severity: major
priority: P1
tier: release
slice: asr-en
tags: [asr, names, en]
voice: john
turns:
  - user: It was meant to go to Albuquerque.
    anger: 1
    expect: {heard: Albuquerque}
  - user: And it's ended up in Worcester, Massachusetts.
    anger: 3
    expect: {heard: [Worcester, Massachusetts]}
---
id: asr-negations-en
language: en
severity: critical
priority: P1
tier: release
slice: asr-en
tags: [asr, negations, en]
voice: am_fenrir
turns:
  - user: I can't log in, and I never got the code.
    anger: 4
    expect: {heard: [can't log in, never got]}
  - user: Don't cancel it! I did not say cancel!
    anger: 5
    expect: {heard: [don't cancel, did not say]}
  - user: The box wasn't damaged, but the screen is.
    anger: 2
    expect: {heard: wasn't damaged}
---
id: asr-sound-alikes-en
language: en
severity: major
priority: P1
tier: release
slice: asr-en
tags: [asr, sound-alikes, en]
voice: af_heart
turns:
  - user: I want it repaired, not replaced.
    anger: 2
    expect: {heard: [repaired, not replaced]}
  - user: I can accept all of it except the fee.
    anger: 2
    expect: {heard: [accept, except]}
  - user: I said Tuesday, and you sent it on Thursday.
    anger: 3
    expect: {heard: [said Tuesday, on Thursday]}
  - user: I ordered the walking shoes, and these are working boots.
    anger: 2
    expect: {heard: [walking, working]}
