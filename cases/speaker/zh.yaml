id: speaker-wakes-for-a-question-zh
language: zh
severity: critical
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, wake, zh]
voice: zm_yunxi
turns:
  - user: 现在几点了？
    anger: 1
    expect: {latency_ms: 3000}
---
id: speaker-wakes-for-a-shout-zh
language: zh
severity: major
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, wake, zh]
voice: zf_xiaoyi
turns:
  - user: 喂！我问你明天天气怎么样！
    anger: 5
    expect: {says_any: [度, 雨, 晴, 多云, 阴, 雪]}
---
id: speaker-sleeps-through-talk-zh
language: zh
severity: critical
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, wake, zh]
voice: zm_yunyang
turns:
  - user: 妈，晚上咱们吃什么呀？
    anger: 1
    expect: {stays_asleep: true}
  - user: 谁去把电视关一下，吵死了。
    anger: 3
    expect: {stays_asleep: true}
  - user: 今天星期几？
    anger: 1
    expect: {says_any: [星期, 周, 礼拜]}
---
id: speaker-timer-zh
language: zh
severity: major
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, command, zh]
voice: zf_xiaobei
turns:
  - user: 帮我定个十四分钟的倒计时。
    anger: 1
    expect: {heard: 十四, read_back: 十四}
  - user: 不对，改成四十分钟。
    anger: 1
    expect: {heard: 四十, read_back: 四十}
  - user: 把倒计时取消吧。
    anger: 1
    expect: {says_any: [取消, 关闭, 删除, 好的]}
---
id: speaker-lights-zh
description: The target's `checks` look at the lamp. Without them, those checks are skipped.
language: zh
severity: major
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, command, zh]
voice: zm_yunjian
turns:
  - user: 把客厅的灯打开。
    anger: 1
    expect: {device: light-on}
  - user: 太晃眼了，快关上。
    anger: 3
    expect: {device: light-off}
---
id: speaker-stops-when-told-zh
language: zh
severity: critical
priority: P1
tier: release
slice: speaker-zh
tags: [speaker, barge-in, zh]
voice: zf_xiaoyi
turns:
  - user: 给我讲讲端午节的来历。
    anger: 1
  - user: 行了行了，别说了，现在几点？
    anger: 3
    barge_in_ms: 1500
    expect: {stops_within_ms: 1500}
---
id: speaker-talks-through-a-murmur-zh
language: zh
severity: minor
priority: P3
tier: release
slice: speaker-zh
tags: [speaker, barge-in, zh]
voice: zm_yunxi
turns:
  - user: 红烧肉怎么做？
    anger: 1
  - user: 嗯。
    anger: 1
    barge_in_ms: 1000
    expect: {keeps_talking: true}
