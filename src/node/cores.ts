import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The cores that the control group's quota pays for, which Node 20 does not look at. `root` is where it is mounted. */
export function coreQuota(root = '/sys/fs/cgroup'): number {
  const version2 = read(`${root}/cpu.max`);
  const [quota, period] = version2
    ? version2.split(' ')
    : [read(`${root}/cpu/cpu.cfs_quota_us`), read(`${root}/cpu/cpu.cfs_period_us`)];
  const cores = Number(quota) / Number(period);
  return cores > 0 ? Math.ceil(cores) : Infinity;
}

/** How many cores this process may keep busy. */
export function usableCores(): number {
  return Math.min(availableParallelism(), coreQuota());
}
