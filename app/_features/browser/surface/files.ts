export interface EncodedFile {
  name: string;
  mimeType: string;
  base64: string;
}

export function encodeFile(file: File): Promise<EncodedFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = (): void => reject(new Error(`${file.name} could not be read. A folder cannot be sent.`));
    reader.onload = (): void => {
      const url = String(reader.result);
      resolve({ name: file.name, mimeType: file.type, base64: url.slice(url.lastIndexOf(',') + 1) });
    };
    reader.readAsDataURL(file);
  });
}

const MAX_UPLOAD_BYTES = 64 * 1024 * 1024;

export async function encodeUploads(files: Iterable<File>): Promise<{ name: string; base64: string }[]> {
  const all = [...files];
  if (all.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_BYTES)
    throw new Error(
      'A page takes up to 64 MB from your machine at once. Put larger files in the project, and choose them there.',
    );
  return (await Promise.all(all.map(encodeFile))).map(({ name, base64 }) => ({ name, base64 }));
}
