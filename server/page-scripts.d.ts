/** The bundled text of a module that runs inside a web page. */
declare module '*?script' {
  const source: string;
  export default source;
}
