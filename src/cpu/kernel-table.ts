import { encodeModule, type FunctionBody } from '../language/wasm-encoding.ts';

/** Numbers kernels as the threads' tables of functions will, and compiles them in batches. Index 0 stands for no kernel. */
export class KernelTable {
  readonly #install: (kernels: WebAssembly.Module) => void;
  readonly #byKey = new Map<string, number>();
  readonly #modules = new Map<WebAssembly.Module, number>();
  #installed = 1;
  #waiting: FunctionBody[] = [];

  constructor(install: (kernels: WebAssembly.Module) => void) {
    this.#install = install;
  }

  add(body: FunctionBody): number {
    return this.#installed + this.#waiting.push(body) - 1;
  }

  /** Adds a kernel unless there is one under that key. */
  once(key: string, compile: () => FunctionBody): number {
    const index = this.#byKey.get(key) ?? this.add(compile());
    this.#byKey.set(key, index);
    return index;
  }

  /** The index of one of a compiled module's functions. The module is installed when it is first asked for. */
  exportOf(module: WebAssembly.Module, name: string): number {
    const names = WebAssembly.Module.exports(module).map((entry) => entry.name);
    if (!this.#modules.has(module)) {
      this.install();
      this.#install(module);
      this.#modules.set(module, this.#installed);
      this.#installed += names.length;
    }
    return (this.#modules.get(module) as number) + names.indexOf(name);
  }

  /** Compiles what has been added since the last call, as one module. */
  install(): void {
    if (this.#waiting.length === 0) return;
    this.#install(new WebAssembly.Module(encodeModule(this.#waiting)));
    this.#installed += this.#waiting.length;
    this.#waiting = [];
  }
}
