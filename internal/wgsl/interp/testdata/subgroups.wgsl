// Holds for every size of subgroup up to the 64 threads of the test.
enable subgroups;
diagnostic(off, subgroup_uniformity);

fn test(thread: u32) {
  let size = subgroupAdd(1u);
  let lane = subgroupExclusiveAdd(1u);
  let first = thread - lane;
  assert(lane == thread % size && subgroupElect() == (lane == 0) && subgroupInclusiveAdd(lane) == lane * (lane + 1) / 2);
  assert(subgroupMin(thread) == first && subgroupMax(-f32(thread)) == -f32(first) && all(subgroupAdd(vec2(1.0, 2.0)) == vec2(1, 2) * f32(size)));
  let factor = select(1, 2, lane < 2);
  assert(subgroupMul(factor) == 4 && subgroupExclusiveMul(factor) == 1i << min(lane, 2) && subgroupInclusiveMul(factor) == 2i << min(lane, 1));
  assert(subgroupOr(lane) == size - 1 && subgroupAnd(lane | 1) == 1 && subgroupXor(lane) == 0);
  assert(subgroupAll(lane < size) && !subgroupAll(lane > 0) && subgroupAny(lane == 3) && !subgroupAny(lane == size));
  let odd = subgroupBallot(lane % 2 == 1);
  assert(odd.x == 0xaaaaaaaau >> (32 - min(size, 32)) && odd.y == select(0, 0xaaaaaaaau, size == 64));

  let fetched = vec4(subgroupBroadcast(thread, 2), subgroupShuffle(thread, size - 1 - lane), subgroupShuffleXor(thread, 3), quadBroadcast(thread, 1));
  assert(all(fetched == vec4(first + 2, first + size - 1 - lane, thread ^ 3, thread / 4 * 4 + 1)));
  assert(all(vec3(quadSwapX(thread), quadSwapY(thread), quadSwapDiagonal(thread)) == (vec3(thread) ^ vec3(1, 2, 3))));
  let up = subgroupShuffleUp(thread, 1);
  let down = subgroupShuffleDown(thread, 2);
  assert((up == thread - 1 || lane == 0) && (lane + 2 >= size || down == thread + 2));
  if (lane % 2 == 1) {
    let among = vec2(subgroupAdd(1u), subgroupBroadcastFirst(thread));
    assert(all(among == vec2(size / 2, first + 1)));
  }
}
