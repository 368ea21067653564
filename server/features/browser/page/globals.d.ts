/** Sends JSON to the server, from a script in one of Berth's isolated worlds. */
declare function berthReport(json: string): void;
