export * from './flat.ts';
export * from './guides.ts';
export * from './round.ts';
export * from './sine-wave.ts';
