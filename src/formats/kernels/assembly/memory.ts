// A bump allocator. One job has the memory to itself, and nothing is freed until the next job.

const PAGE_SHIFT = 16;
const ALIGNMENT: u64 = 16;

let top: u64 = 0;

export function reset(): void {
  top = __heap_base;
}

/** Room that may hold anything. Traps when the 4 GB are used up. */
export function allocate(bytes: f64): usize {
  const start = (top + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  top = start + u64(bytes);
  // A whole word may be loaded from the last byte.
  const missing = i64((top + ALIGNMENT) >> PAGE_SHIFT) + 1 - memory.size();
  if (missing > 0 && memory.grow(i32(min(missing, i32.MAX_VALUE))) < 0) unreachable();
  return usize(start);
}

/** Numbers at some address, with no length and no checks. */
@unmanaged
export class Span<T> {
  static of<T>(count: u32): Span<T> {
    return changetype<Span<T>>(allocate(f64(count) * sizeof<T>()));
  }

  static filled<T>(count: u32, byte: u8): Span<T> {
    const span = Span.of<T>(count);
    memory.fill(changetype<usize>(span), byte, count * sizeof<T>());
    return span;
  }

  @inline
  @operator('[]')
  get(index: u32): T {
    return load<T>(changetype<usize>(this) + index * sizeof<T>());
  }

  @inline
  @operator('[]=')
  set(index: u32, value: T): void {
    store<T>(changetype<usize>(this) + index * sizeof<T>(), value);
  }
}

/** Room for `count` structs, of which this is the first. */
export function structs<T>(count: u32): T {
  return changetype<T>(allocate(f64(count) * offsetof<T>()));
}

/** The struct `index` places after `first`. @inline */
export function nth<T>(first: T, index: u32): T {
  return changetype<T>(changetype<usize>(first) + index * offsetof<T>());
}

/** What a span holds before it is allocated. @inline */
export function none<T>(): T {
  return changetype<T>(0);
}
