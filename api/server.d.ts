export declare function runServer(argv: string[]): Promise<number>;
