// What only files that are not UTF-8 need. Its tables load with the first such file.
export { analyse } from 'chardet';
export { decode, encode } from 'iconv-lite';
