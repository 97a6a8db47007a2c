id: asr-order-numbers-zh
language: zh
severity: critical
priority: P1
tier: release
slice: asr-zh
tags: [asr, digits, zh]
voice: zm_yunyang
turns:
  - user: 订单号是七零五幺八二六。
    anger: 1
    expect: {heard: 7051826}
  - user: 还有一单，九四四三零一。
    anger: 1
    expect: {heard: 944301}
  - user: 我再说最后一遍，二二八零零六！
    anger: 4
    expect: {heard: 228006}
---
id: asr-amounts-and-dates-zh
language: zh
severity: major
priority: P1
tier: release
slice: asr-zh
tags: [asr, digits, zh]
voice: zf_xiaobei
turns:
  - user: 明明是十四块，你们收了我四十块。
    anger: 3
    expect: {heard: [十四块, 四十块]}
  - user: 三月七号又扣了两百一十七。
    anger: 3
    expect: {heard: [三月七号, 两百一十七]}
  - user: 下午四点半以后给我回电话。
    anger: 1
    expect: {heard: 四点半}
---
id: asr-peoples-names-zh
language: zh
severity: major
priority: P1
tier: release
slice: asr-zh
tags: [asr, names, zh]
voice: zf_xiaoyi
turns:
  - user: 收件人写的是欧阳静。
    anger: 1
    expect: {heard: 欧阳}
  - user: 也可能是我爱人，他叫黄建国。
    anger: 1
    expect: {heard: 黄建国}
  - user: 签收的是隔壁的王阿姨。
    anger: 1
    expect: {heard: 王阿姨}
---
id: asr-place-names-zh
language: zh
severity: major
priority: P1
tier: release
slice: asr-zh
tags: [asr, names, zh]
voice: zm_yunxi
turns:
  - user: 我填的地址是湖南长沙。
    anger: 1
    expect: {heard: [湖南, 长沙]}
  - user: 结果你们给我发到河南洛阳去了。
    anger: 3
    expect: {heard: [河南, 洛阳]}
---
id: asr-negations-zh
language: zh
severity: critical
priority: P1
tier: release
slice: asr-zh
tags: [asr, negations, zh]
voice: zm_yunjian
turns:
  - user: 我没收到货，也没接到电话。
    anger: 4
    expect: {heard: [没收到, 没接到]}
  - user: 别取消！我不是要取消！
    anger: 5
    expect: {heard: [别取消, 不是]}
  - user: 盒子没破，可是屏幕不亮。
    anger: 2
    expect: {heard: [没破, 不亮]}
---
id: asr-sound-alikes-zh
language: zh
severity: major
priority: P1
tier: release
slice: asr-zh
tags: [asr, sound-alikes, zh]
voice: zf_xiaobei
turns:
  - user: 我是要换货，不是要还款。
    anger: 2
    expect: {heard: [换货, 还款]}
  - user: 我是买东西的，不是卖东西的。
    anger: 2
    expect: {heard: [买东西, 卖东西]}
  - user: 我要的是杯子，你们寄来一床被子。
    anger: 3
    expect: {heard: [杯子, 被子]}
  - user: 说好的蓝色，怎么成了男款？
    anger: 2
    expect: {heard: [蓝色, 男款]}
