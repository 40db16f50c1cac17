// What the page uses of the module that Emscripten writes.
export interface Settings {
  canvas: HTMLCanvasElement;
  noInitialRun: boolean;
  instantiateWasm(
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance) => void,
  ): object;
  stdin(): null;
  print(line: string): void;
  printErr(line: string): void;
  hasInput(): boolean;
  present(memory: ArrayBuffer, start: number, width: number, height: number): void;
}

export interface Files {
  mkdir(path: string): void;
  chdir(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
  unlink(path: string): void;
}

type Values = { number: number; boolean: boolean; string: string };

export interface Module {
  FS: Files;
  callMain(words: string[]): void;
  ccall<Result extends keyof Values>(
    name: string,
    result: Result | null,
    types: string[],
    values: Values[keyof Values][],
  ): Values[Result];
}

export default function create(settings: Settings): Promise<Module>;
