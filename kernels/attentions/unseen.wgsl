fn withNoKeySeen(batch: u32, head: u32, channel: u32) -> vec4f { return vec4f(); }
