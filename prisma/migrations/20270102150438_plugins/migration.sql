-- CreateTable
CREATE TABLE "Plugin" (
    "pluginId" TEXT NOT NULL PRIMARY KEY,
    "manifest" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "folder" TEXT,
    "reviewed" TEXT,
    "approved" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL
);

-- CreateTable
CREATE TABLE "PluginValue" (
    "pluginId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "bytes" INTEGER NOT NULL,

    PRIMARY KEY ("pluginId", "key")
);
