use std::f32::consts::TAU;
use std::path::Path;

use super::*;
use crate::pitch::test_voice::{syllables, vowel};
use crate::speech_level::band_power;
use crate::{Codec, Millis, mean_power, pitch, quantile};

fn speech(name: &str) -> Clip {
    Clip::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../audio-corpus").join(name)).unwrap().resampled(RATE)
}

fn decibels(power: f64) -> f64 {
    10.0 * power.log10()
}

/// ITU-T P.56 method B, sample by sample as the standard has it, sharing nothing with the product's frames. Gives the
/// active level, and which samples are active.
fn p56(samples: &[f32]) -> (f64, Vec<bool>) {
    let keep = (-1.0f64 / (0.03 * 16_000.0)).exp();
    let (mut first, mut second) = (0.0, 0.0);
    let smooth = |sample: &f32| {
        first = keep * first + (1.0 - keep) * f64::from(sample.abs());
        second = keep * second + (1.0 - keep) * first;
        second
    };
    let envelope: Vec<f64> = samples.iter().map(smooth).collect();
    let active = |threshold_db: f64| {
        let (threshold, mut since) = (10f64.powf(threshold_db / 20.0), 3201);
        let is_active = |level: &f64| {
            since = if *level >= threshold { 0 } else { since + 1 };
            since <= 3200
        };
        envelope.iter().map(is_active).collect::<Vec<bool>>()
    };
    let energy: f64 = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
    let level = |threshold_db| decibels(energy / active(threshold_db).iter().filter(|&&it| it).count() as f64);
    let mut below = (-96.0, level(-96.0));
    loop {
        let above = (below.0 + 6.02, level(below.0 + 6.02));
        let [over, under] = [below, above].map(|(threshold, level)| level - threshold - 15.9);
        if under <= 0.0 {
            let share = over / (over - under);
            return (below.1 + share * (above.1 - below.1), active(below.0 + share * 6.02));
        }
        below = above;
    }
}

#[test]
fn the_achieved_snr_is_within_half_a_decibel_by_an_independent_p56_meter() {
    let mut random = fastrand::Rng::with_seed(seed_for(0, "snr"));
    let clips = ["en/late-parcel.flac", "en/late-parcel-when.flac", "zh/rude-staff.flac", "zh/late-parcel-number.flac"];
    let clips = clips.map(speech);
    // A recording with long gaps, and a short one that must loop.
    let gappy: Vec<f32> = (0..160_000).map(|n| if n % 80_000 < 20_000 { random.f32() - 0.5 } else { 0.0 }).collect();
    let short: Vec<f32> = (0..9000).map(|_| random.f32() - 0.5).collect();
    let recorded = [gappy, short].map(|samples| Noise::Recorded([samples].into()));
    let noises = Noise::BUILT_IN.map(|(_, noise)| noise).into_iter().chain(recorded);
    for (round, noise) in noises.cycle().take(45).enumerate() {
        let (gain, mut samples) = (Decibels(-18.0 * random.f32()).amplitude(), Vec::new());
        for _ in 0..random.usize(1..=2) {
            samples.extend(vec![0.0; random.usize(..16_000)]);
            samples.extend(clips[random.usize(..4)].samples.iter().map(|sample| sample * gain));
        }
        samples.extend(vec![0.0; random.usize(..16_000)]);
        let (clean, snr) = (Clip::new(RATE, samples), 40.0 * random.f32() - 10.0);
        let mut mixed = clean.clone();
        noise.add_to(&mut mixed, Decibels(snr), fastrand::Rng::with_seed(random.u64(..))).unwrap();
        let (level, active) = p56(&clean.samples);
        let added = mixed.samples.iter().zip(&clean.samples).zip(active).filter(|(_, active)| *active);
        let added: Vec<f32> = added.map(|((mixed, clean), _)| mixed - clean).collect();
        let achieved = level - decibels(f64::from(mean_power(&added)));
        assert!((achieved - f64::from(snr)).abs() < 0.5, "round {round}: {achieved:.2} dB for {snr:.2}");
    }
}

#[test]
fn a_shout_in_loud_noise_is_turned_down_whole_and_not_clipped() {
    let shout = speech("en/late-parcel.flac");
    let degradation = Degradation { noise: Some((Noise::White, Decibels(-10.0))), ..Degradation::default() };
    let mut wanted = shout.clone();
    Noise::White.add_to(&mut wanted, Decibels(-10.0), random(7, "noise")).unwrap();
    let gain = (HIGHEST_PEAK - peak(&wanted.samples)).amplitude();
    assert!(gain < 0.9);
    let found = degradation.apply(&shout, 7).unwrap();
    assert!(found.samples.iter().zip(&wanted.samples).all(|(found, wanted)| (found - wanted * gain).abs() < 1e-4));
}

#[test]
fn a_seed_gives_the_same_sound_and_another_seed_another() {
    let clip = speech("en/late-parcel-when.flac");
    let steps = [
        Degradation { noise: Some((Noise::Babble, Decibels(5.0))), ..Degradation::default() },
        Degradation { room: Some(Room::Synthetic(Millis(400.0))), ..Degradation::default() },
        Degradation { loss: Some(Loss { percent: 20.0, mean_burst: 3.0 }), ..Degradation::default() },
    ];
    for step in steps {
        let [first, again, other] = [1, 1, 2].map(|seed| step.apply(&clip, seed).unwrap());
        assert!(first == again && first != other, "{step:?}");
    }
}

#[test]
fn a_room_dies_away_in_its_time_and_keeps_the_level() {
    let click = Clip::new(RATE, [vec![0.5], vec![0.0; 16_000]].concat());
    for time in [300.0, 900.0] {
        let room = Room::Synthetic(Millis(time));
        let response = room.reverberate(&click, fastrand::Rng::with_seed(3)).samples;
        let level =
            |share: f64| Decibels::of_power(mean_power(&response[RATE.samples_in(Millis(time * share))..][..800]));
        assert!(((level(0.1) - level(0.6)).0 - 30.0).abs() < 1.5);
        let dry = speech("en/late-parcel.flac");
        let wet = room.reverberate(&dry, fastrand::Rng::with_seed(3));
        assert!((p56(&wet.samples).0 - p56(&dry.samples).0).abs() < 0.5 && wet.duration() > dry.duration());
    }
}

#[test]
fn a_measured_room_adds_its_echo_and_not_its_delay() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut response = Clip::silence(RATE, Millis(500.0));
    (response.samples[3200], response.samples[4800]) = (0.8, 0.4);
    response.write(file.path()).unwrap();
    let click = Clip::new(RATE, [vec![0.5], vec![0.0; 8000]].concat());
    let wet = Room::read(file.path()).unwrap().reverberate(&click, fastrand::Rng::with_seed(0)).samples;
    assert!(wet[16] > 0.3 && (wet[1616] / wet[16] - 0.5).abs() < 0.01);
}

#[test]
fn level_clipping_speed_and_pitch_change_as_asked() {
    let voice = vowel(1.0, |_| 150.0, syllables(3.0));
    let apply = |degradation: Degradation| degradation.apply(&voice, 0).unwrap();
    let quiet = apply(Degradation { gain: Some(Decibels(-20.0)), ..Degradation::default() });
    assert!((mean_power(&quiet.samples) / mean_power(&voice.samples) - 0.01).abs() < 1e-4);
    let clipped = apply(Degradation { clipping: Some(Decibels(12.0)), ..Degradation::default() });
    assert!(((peak(&voice.samples) - peak(&clipped.samples)).0 - 12.0).abs() < 0.05);
    let changed = apply(Degradation { speed: Some(1.25), pitch_shift_st: Some(4.0), ..Degradation::default() });
    let median = quantile(pitch::contour(&changed).iter().flatten().map(|pitch| pitch.0), 0.5).unwrap();
    assert!((changed.duration().0 - 800.0).abs() < 1.0 && (median - 189.0).abs() < 3.0, "{median} Hz");
}

#[test]
fn every_channel_keeps_time_and_the_phone_keeps_only_its_band() {
    let tone = |n: usize, hertz: f32| 0.1 * (TAU * hertz * n as f32 / 16_000.0).sin();
    let chord = Clip::new(RATE, (0..8001).map(|n| tone(n, 100.0) + tone(n, 1000.0) + tone(n, 5000.0)).collect());
    let through = |name: &str, clip: &Clip| {
        let channel: Channel = name.parse().unwrap();
        assert_eq!(channel.to_string(), name);
        Degradation { channel: Some(channel), ..Degradation::default() }.apply(clip, 0).unwrap().samples
    };
    let phone = through("phone", &chord);
    let level = |hertz: f32| Decibels::of_power(band_power(&phone, RATE, &(hertz - 30.0..hertz + 30.0))).0 + 23.0;
    assert!(level(1000.0).abs() < 0.5 && level(100.0) < -30.0 && level(5000.0) < -40.0);
    let clip = speech("en/late-parcel-when.flac");
    for name in ["phone", "pcmu", "pcma", "g722", "opus", "opus-8k"] {
        let heard = through(name, &clip);
        let correlation = |lag: &usize| clip.samples[40..].iter().zip(&heard[*lag..]).map(|(a, b)| a * b).sum::<f32>();
        let lag = (0..80).max_by(|a, b| correlation(a).total_cmp(&correlation(b))).unwrap();
        assert!(heard.len() == clip.samples.len() && lag.abs_diff(40) <= 4, "{name}: {lag}");
    }
    assert!(through("opus", &clip) != through("opus-8k", &clip) && "opus-5k".parse::<Channel>().is_err());
}

#[test]
fn loss_meets_its_share_in_bursts_and_grows_by_adding_packets() {
    let lost = |percent, mean_burst| Loss { percent, mean_burst }.packets(20_000, random(1, "loss"));
    for burst in [1.0, 3.0, 8.0] {
        let (few, more) = (lost(3.0, burst), lost(20.0, burst));
        let bursts: Vec<usize> = few.split(|lost| !lost).map(<[bool]>::len).filter(|&length| length > 0).collect();
        assert_eq!(bursts.iter().sum::<usize>(), 600);
        assert!((600.0 / bursts.len() as f32 / burst - 1.0).abs() < 0.25, "{} bursts of {burst}", bursts.len());
        assert!(few.iter().zip(&more).all(|(few, more)| more >= few));
    }
    let voice = vowel(2.0, |_| 150.0, |_| 1.0);
    let kept = |channel| {
        let loss = Some(Loss { percent: 30.0, mean_burst: 2.0 });
        let heard = Degradation { channel, loss, ..Degradation::default() }.apply(&voice, 0).unwrap();
        mean_power(&heard.samples) / mean_power(&voice.samples)
    };
    assert!((kept(None) - 0.7).abs() < 0.03 && (kept(Some(Channel::Codec(Codec::Pcma))) - 0.7).abs() < 0.05);
}

#[test]
fn any_clip_gives_finite_samples_or_a_clear_error() {
    let everything = Degradation {
        speed: Some(0.7),
        pitch_shift_st: Some(-3.0),
        room: Some(Room::Synthetic(Millis(200.0))),
        noise: Some((Noise::Pink, Decibels(0.0))),
        gain: Some(Decibels(40.0)),
        clipping: Some(Decibels(6.0)),
        channel: Some(Channel::Codec(Codec::Opus)),
        loss: Some(Loss { percent: 100.0, mean_burst: 2.0 }),
    };
    for length in [1, 2, 319, 5000] {
        let heard = everything.apply(&Clip::new(Rate(22_050), vec![0.3; length]), 1).unwrap();
        assert!(heard.samples.iter().all(|sample| sample.abs() <= 1.0));
    }
    for length in [0, 5000] {
        let error = everything.apply(&Clip::new(RATE, vec![0.0; length]), 1).unwrap_err();
        assert!(error.to_string().contains("silent"));
    }
}
