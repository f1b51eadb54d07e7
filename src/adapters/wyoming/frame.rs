//! Wyoming events on the wire: a line of JSON, then more JSON data, then a payload.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

/// The size limit for each of the line, the data and the payload.
const MOST_BYTES: u64 = 128 << 10;

#[derive(Debug, PartialEq)]
pub struct Event {
    pub kind: String,
    pub data: Value,
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "type")]
    kind: String,
    data: Option<Map<String, Value>>,
    data_length: Option<u64>,
    payload_length: Option<u64>,
}

/// Reads one event. `None` if the stream ends between events.
pub async fn read(from: &mut (impl AsyncBufRead + Unpin)) -> Result<Option<Event>> {
    let mut bytes = Vec::new();
    if (&mut *from).take(MOST_BYTES).read_until(b'\n', &mut bytes).await? == 0 {
        return Ok(None);
    }
    if !bytes.ends_with(b"\n") {
        bail!("its header is cut short, or longer than {MOST_BYTES} bytes");
    }
    let header: Header = serde_json::from_slice(&bytes).ok().context("its header is not a Wyoming event")?;
    let (data_length, payload_length) = (header.data_length.unwrap_or(0), header.payload_length.unwrap_or(0));
    if data_length.max(payload_length) > MOST_BYTES {
        bail!("it is larger than {MOST_BYTES} bytes");
    }
    bytes.resize((data_length + payload_length) as usize, 0);
    from.read_exact(&mut bytes).await?;
    let mut data = header.data.unwrap_or_default();
    if data_length > 0 {
        data.extend(
            serde_json::from_slice::<Map<_, _>>(&bytes[..data_length as usize])
                .ok()
                .context("its data is not a JSON object")?,
        );
    }
    Ok(Some(Event { kind: header.kind, data: data.into() }))
}

/// The data goes after the line, because Home Assistant limits the line's length.
pub async fn write(to: &mut (impl AsyncWrite + Unpin), kind: &str, data: &Value) -> Result<()> {
    let data = data.to_string();
    Ok(to.write_all(format!("{}\n{data}", json!({"type": kind, "data_length": data.len()})).as_bytes()).await?)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    fn first(mut bytes: &[u8]) -> Result<Option<Event>> {
        read(&mut bytes).now_or_never().unwrap()
    }

    #[test]
    fn data_in_the_line_and_after_it_are_merged() {
        let event =
            first(b"{\"type\":\"t\",\"data\":{\"a\":1},\"data_length\":7,\"payload_length\":2}\n{\"b\":2}xx").unwrap();
        assert_eq!(event, Some(Event { kind: "t".into(), data: json!({"a": 1, "b": 2}) }));
    }

    #[test]
    fn oversized_and_malformed_events_are_errors() {
        let deep = format!("{{\"type\":\"t\",\"data\":{{\"a\":{}}}}}\n", "[".repeat(5_000));
        for bad in [
            "x".repeat(200_000),
            "{\"type\":\"t\",\"data_length\":99999999999}\n".into(),
            "{\"type\":\"t\",\"data_length\":-1}\n".into(),
            "[]\n".into(),
            deep,
        ] {
            assert!(first(bad.as_bytes()).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::scenarios::seeded(500))]

        #[test]
        fn a_damaged_frame_is_an_error_or_a_typed_event(length in "-?[0-9]{0,22}", noise in prop::collection::vec(any::<u8>(), 0..40), at in 0..70usize) {
            let mut bytes = format!("{{\"type\":\"x\",\"data_length\":{length},\"payload_length\":{length}}}\n{{}}").into_bytes();
            let at = at.min(bytes.len());
            bytes.splice(at..at, noise);
            if let Ok(Some(event)) = first(&bytes) {
                prop_assert!(event.kind.len() < bytes.len());
            }
        }

        #[test]
        fn what_is_written_is_read_back_and_no_part_of_it_is(text in ".{0,40}", cut in 1..40usize) {
            let (mut bytes, data) = (Vec::new(), json!({"text": text}));
            write(&mut bytes, "transcript", &data).now_or_never().unwrap().unwrap();
            prop_assert_eq!(first(&bytes).unwrap(), Some(Event { kind: "transcript".into(), data }));
            prop_assert!(first(&bytes[..bytes.len() - cut]).is_err());
        }
    }
}
