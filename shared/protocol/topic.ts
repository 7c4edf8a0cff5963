/** A piece of server state that every open page is kept up to date with. */
export interface Topic<Value> {
  name: string;
  /** Its value until the server has published one. */
  initial: Value;
}
