-- CreateTable
CREATE TABLE "Conversation" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "parentId" TEXT,
    "isBusy" BOOLEAN NOT NULL,
    "data" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "TranscriptEntry" (
    "agentId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    PRIMARY KEY ("agentId", "seq"),
    CONSTRAINT "TranscriptEntry_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Conversation" ("agentId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "TranscriptImage" (
    "imageId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "agentId" TEXT NOT NULL,
    "mimeType" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    CONSTRAINT "TranscriptImage_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Conversation" ("agentId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "TurnWrite" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "agentId" TEXT NOT NULL,
    "turnSeq" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "before" TEXT,
    "after" TEXT,
    CONSTRAINT "TurnWrite_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Conversation" ("agentId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Conversation_projectId_idx" ON "Conversation"("projectId");

-- CreateIndex
CREATE INDEX "Conversation_parentId_idx" ON "Conversation"("parentId");

-- CreateIndex
CREATE INDEX "Conversation_isBusy_idx" ON "Conversation"("isBusy");

-- CreateIndex
CREATE INDEX "TranscriptImage_agentId_idx" ON "TranscriptImage"("agentId");

-- CreateIndex
CREATE INDEX "TurnWrite_agentId_turnSeq_idx" ON "TurnWrite"("agentId", "turnSeq");
