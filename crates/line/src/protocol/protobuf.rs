//! The protobuf wire format, without schemas.

const NUMBER: u64 = 0;
const FIXED_64: u64 = 1;
const BYTES: u64 = 2;
const FIXED_32: u64 = 5;

pub fn number_field(tag: u64, number: u64) -> Vec<u8> {
    [varint(tag << 3 | NUMBER), varint(number)].concat()
}

pub fn bytes_field(tag: u64, bytes: &[u8]) -> Vec<u8> {
    [&varint(tag << 3 | BYTES), &varint(bytes.len() as u64), bytes].concat()
}

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// The fields of one message, by tag, in the order in which they came.
#[derive(Default)]
pub struct Message<'a> {
    numbers: Vec<(u64, u64)>,
    bytes: Vec<(u64, &'a [u8])>,
}

impl<'a> Message<'a> {
    pub fn parse(mut rest: &'a [u8]) -> Option<Self> {
        let mut message = Self::default();
        while !rest.is_empty() {
            let key = take_varint(&mut rest)?;
            let tag = Some(key >> 3).filter(|&tag| tag > 0)?;
            match key & 7 {
                NUMBER => message.numbers.push((tag, take_varint(&mut rest)?)),
                FIXED_64 => message.numbers.push((tag, u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?))),
                FIXED_32 => rest = rest.get(4..)?,
                BYTES => {
                    let length = usize::try_from(take_varint(&mut rest)?).ok()?;
                    message.bytes.push((tag, rest.split_off(..length)?));
                }
                _ => return None,
            }
        }
        Some(message)
    }

    /// A varint, or the bits of a 64-bit field.
    pub fn number(&self, tag: u64) -> Option<u64> {
        self.numbers.iter().rfind(|field| field.0 == tag).map(|field| field.1)
    }

    pub fn bytes(&self, tag: u64) -> Option<&'a [u8]> {
        self.repeated(tag).last()
    }

    pub fn repeated(&self, tag: u64) -> impl Iterator<Item = &'a [u8]> {
        self.bytes.iter().filter(move |field| field.0 == tag).map(|field| field.1)
    }
}

fn take_varint(rest: &mut &[u8]) -> Option<u64> {
    let last = rest.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    Some(rest.split_off(..=last)?.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_survive_the_wire_and_a_cut_message_is_refused() {
        assert_eq!(number_field(1, 150), [0x08, 0x96, 0x01]);
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (number, bytes) = (random.u64(..) >> random.u32(..64), vec![random.u8(..); random.usize(1..400)]);
            let wire = [number_field(4, number), number_field(900, 1), bytes_field(3, &bytes)].concat();
            let message = Message::parse(&wire).unwrap();
            assert_eq!((message.number(4), message.bytes(3)), (Some(number), Some(&bytes[..])));
            assert!(Message::parse(&wire[..wire.len() - 1]).is_none());
        }
    }
}
