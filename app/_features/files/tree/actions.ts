export { showTreeMenu } from './menu.ts';
export { duplicate, name, paste, remove, restoreFromTrash, transfer } from './operations.ts';
export { chooseAndUpload, upload } from './transfers.ts';
