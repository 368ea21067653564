// The path aliases of app/tsconfig.json, in the form that dependency-cruiser reads.
const { resolve } = require('node:path');

module.exports = {
  resolve: {
    alias: { '@protocol': resolve('server/protocol'), '@api': resolve('server/api.ts'), '@': resolve('app') },
  },
};
