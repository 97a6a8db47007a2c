use super::*;

const KEY: &str = "inline:AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwd";

fn negotiator(codecs: &[Codec], requires_srtp: bool) -> Negotiator {
    let preferences = Preferences { codecs: codecs.into(), requires_srtp, signals_keys: true };
    Negotiator::new(preferences, "127.0.0.1:4000".parse().unwrap(), 7).unwrap()
}

fn sdp(media: &str) -> Vec<u8> {
    format!("v=0\no=- 1 1 IN IP4 127.0.0.2\ns=-\nc=IN IP4 127.0.0.2\nt=0 0\n{media}\n").into_bytes()
}

#[test]
fn two_ends_agree_on_every_codec_with_and_without_srtp() {
    for (codec, secure) in Codec::ALL.into_iter().flat_map(|codec| [(codec, false), (codec, true)]) {
        let (mut caller, mut callee) = (negotiator(&Codec::ALL, secure), negotiator(&[codec], false));
        let (answer, theirs) = callee.answer(caller.offer().as_bytes()).unwrap();
        let ours = caller.accept(answer.as_bytes()).unwrap();
        assert_eq!(ours.encoding, theirs.encoding);
        assert_eq!((ours.encoding.codec, ours.encoding.keys.unwrap().1), (codec, codec.clock()));
        assert_eq!(ours.keys.is_some(), secure);
        assert!(ours.keys == theirs.keys.map(|(own, other)| (other, own)));
    }
}

#[test]
fn the_end_that_answers_a_call_chooses_the_codec_and_then_follows_offers() {
    let mut rig = negotiator(&[Codec::G722, Codec::Pcmu], false);
    let chosen = [(); 2].map(|()| rig.answer(&sdp("m=audio 5000 RTP/AVP 8 0 9")).unwrap().1.encoding.codec);
    assert_eq!(chosen, [Codec::G722, Codec::Pcmu]);
}

#[test]
fn after_hold_with_sendonly_an_offer_that_is_asked_for_resumes_both_ways() {
    let mut rig = negotiator(&Codec::ALL, false);
    rig.offer();
    let (answer, held) = rig.answer(&sdp("m=audio 5000 RTP/AVP 8\na=sendonly")).unwrap();
    assert!(answer.contains("a=recvonly") && answer.contains("o=- 7 2 ") && !held.is_listening);
    let offer = rig.offer();
    assert!(offer.contains("a=sendrecv") && offer.contains("o=- 7 3 "), "{offer}");
    assert!(rig.accept(&sdp("m=audio 5000 RTP/AVP 8")).unwrap().is_listening);
    assert_eq!(rig.offer(), offer, "an unchanged description keeps its version");
    for hold in ["a=inactive", "c=IN IP4 0.0.0.0"] {
        assert!(!rig.answer(&sdp(&format!("m=audio 5000 RTP/AVP 8\n{hold}"))).unwrap().1.is_listening);
    }
}

#[test]
fn an_answer_keeps_the_offers_numbers_and_turns_down_its_other_streams() {
    let audio =
        "m=audio 5000 RTP/AVP 18 96 97\na=rtpmap:96 OPUS/48000/2\na=rtpmap:97 telephone-event/8000\na=rtcp:6001";
    let offer = sdp(&format!("m=video 5002 RTP/AVP 31\n{audio}\nm=image 5004 udptl t38"));
    let multipart = [b"--part\r\nContent-Type: application/sdp\r\n\r\n", &offer[..], b"\r\n--part--"].concat();
    let (answer, agreement) = negotiator(&Codec::ALL, false).answer(&multipart).unwrap();
    let streams: Vec<&str> = answer.lines().filter(|line| line.starts_with("m=")).collect();
    assert_eq!(streams, ["m=video 0 RTP/AVP 31", "m=audio 4000 RTP/AVP 96 97", "m=image 0 udptl t38"]);
    assert_eq!(agreement.encoding, Encoding { codec: Codec::Opus, payload_type: 96, keys: Some((97, Rate(8000))) });
    assert_eq!((agreement.media.port(), agreement.control.port()), (5000, 6001));
}

#[test]
fn srtp_never_falls_back_to_plain_and_a_refusal_says_why() {
    let crypto = format!("a=crypto:1 AES_CM_128_HMAC_SHA1_80 {KEY}");
    for (secure, media, flaw) in [
        (true, "m=audio 5000 RTP/AVP 0".to_owned(), "no SRTP key"),
        (true, format!("m=audio 5000 RTP/SAVP 0\n{crypto} UNENCRYPTED_SRTP"), "no SRTP key"),
        (true, format!("m=audio 5000 RTP/SAVP 0\n{crypto}|2^20|1:4"), "no SRTP key"),
        (false, "m=audio 5000 RTP/AVP 18\na=rtpmap:18 G729/8000".into(), "has none of PCMU, only G729/8000"),
        (false, "m=audio 0 RTP/AVP 0".into(), "no audio"),
        (false, "m=audio 5000 UDP/TLS/RTP/SAVPF 0".into(), "no audio"),
        (false, "m=audio".into(), "malformed"),
    ] {
        let mut rig = negotiator(&[Codec::Pcmu], secure);
        for found in [rig.accept(&sdp(&media)).err().unwrap(), rig.answer(&sdp(&media)).err().unwrap()] {
            assert!(found.contains(flaw) && !found.contains("inline"), "{media}: {found}");
        }
    }
    let with_lifetime = sdp(&format!("m=audio 5000 RTP/SAVP 0\n{crypto}|2^31"));
    assert!(negotiator(&[Codec::Pcmu], false).answer(&with_lifetime).unwrap().1.keys.is_some());
}

#[test]
fn whatever_a_damaged_offer_gets_as_an_answer_is_sound() {
    let mut random = fastrand::Rng::with_seed(5);
    let sound = negotiator(&Codec::ALL, true).offer().into_bytes();
    let mut answered = 0;
    for _ in 0..2000 {
        let mut offer = sound.clone();
        for _ in 0..random.usize(1..4) {
            offer[random.usize(..sound.len())] = *random.choice(b"\0\xff\n\r /:=09a").unwrap();
        }
        if let Ok((answer, _)) = negotiator(&Codec::ALL, false).answer(&offer) {
            assert!(Description::parse(answer.as_bytes()).is_ok(), "{answer}");
            answered += 1;
        }
    }
    assert!(answered > 200);
}
