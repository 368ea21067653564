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

-- CreateTable
CREATE TABLE "Attempt" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserTab" (
    "tabId" TEXT NOT NULL PRIMARY KEY,
    "spaceId" TEXT NOT NULL,
    "projectId" TEXT,
    "profileId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "openerId" TEXT,
    "openedBy" TEXT NOT NULL,
    "pinned" BOOLEAN NOT NULL,
    "folder" TEXT,
    "favicon" TEXT,
    "scrollY" INTEGER NOT NULL DEFAULT 0,
    "createdAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserProfile" (
    "profileId" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserSpace" (
    "spaceId" TEXT NOT NULL PRIMARY KEY,
    "profileId" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "BrowserVisit" (
    "profileId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "searchTitle" TEXT NOT NULL DEFAULT '',
    "visits" INTEGER NOT NULL,
    "visitedAt" REAL NOT NULL,

    PRIMARY KEY ("profileId", "url")
);

-- CreateTable
CREATE TABLE "BrowserSite" (
    "profileId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "zoom" REAL NOT NULL DEFAULT 1,
    "allowed" TEXT NOT NULL DEFAULT '[]',

    PRIMARY KEY ("profileId", "origin")
);

-- CreateTable
CREATE TABLE "Checkpoint" (
    "checkpointId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "isAutomatic" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "tree" TEXT NOT NULL,
    "skipped" TEXT NOT NULL,
    "excludes" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Connector" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "kind" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "isEnabled" BOOLEAN NOT NULL,
    "tools" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "CustomTool" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "definition" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Client" (
    "clientId" TEXT NOT NULL PRIMARY KEY,
    "tokenHash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "projectId" TEXT,
    "mode" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Grant" (
    "grantId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "callerId" TEXT,
    "callerName" TEXT NOT NULL,
    "lasts" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "AuditRecord" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL,
    "toolName" TEXT NOT NULL,
    "callerKind" TEXT NOT NULL,
    "callerId" TEXT NOT NULL,
    "callerName" TEXT NOT NULL,
    "projectId" TEXT,
    "arguments" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "message" TEXT,
    "durationMs" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "SiteAccess" (
    "profileId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "rule" TEXT NOT NULL,

    PRIMARY KEY ("profileId", "origin")
);

-- CreateTable
CREATE TABLE "OwnSite" (
    "projectId" TEXT NOT NULL,
    "origin" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "origin")
);

-- CreateTable
CREATE TABLE "Draft" (
    "draftId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "baseText" TEXT NOT NULL,
    "conflictBase" TEXT
);

-- CreateTable
CREATE TABLE "DraftChange" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "draftId" TEXT NOT NULL,
    "edits" TEXT NOT NULL,
    CONSTRAINT "DraftChange_draftId_fkey" FOREIGN KEY ("draftId") REFERENCES "Draft" ("draftId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "HistoryEntry" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "groupId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "callerKind" TEXT NOT NULL,
    "callerName" TEXT NOT NULL,
    "beforeVersion" TEXT,
    "afterVersion" TEXT,
    "bytes" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "EditReview" (
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "callerName" TEXT NOT NULL,
    "before" TEXT NOT NULL,
    "after" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("projectId", "path")
);

-- CreateTable
CREATE TABLE "FileEncoding" (
    "projectId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "encoding" TEXT NOT NULL,
    "version" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "path")
);

-- CreateTable
CREATE TABLE "SeenVersion" (
    "callerId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "updatedAt" DATETIME NOT NULL,

    PRIMARY KEY ("callerId", "path")
);

-- CreateTable
CREATE TABLE "Worktree" (
    "projectId" TEXT NOT NULL PRIMARY KEY,
    "parentProjectId" TEXT NOT NULL,
    "root" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "baseCommit" TEXT NOT NULL,
    "port" INTEGER NOT NULL,
    "copied" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "KnowledgeDocument" (
    "documentId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "name" TEXT NOT NULL,
    "origin" TEXT,
    "characters" INTEGER NOT NULL,
    "addedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "LanguageApproval" (
    "projectId" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "command" TEXT NOT NULL,

    PRIMARY KEY ("projectId", "serverId")
);

-- CreateTable
CREATE TABLE "MemoryFact" (
    "factId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "relation" TEXT NOT NULL,
    "object" TEXT NOT NULL,
    "agentId" TEXT,
    "quote" TEXT,
    "supersededBy" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ModelProvider" (
    "providerId" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "hasKey" BOOLEAN NOT NULL,
    "contextTokens" INTEGER
);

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

-- CreateTable
CREATE TABLE "Policy" (
    "policyId" TEXT NOT NULL PRIMARY KEY,
    "body" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Process" (
    "processId" TEXT NOT NULL PRIMARY KEY,
    "info" TEXT NOT NULL,
    "log" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Project" (
    "projectId" TEXT NOT NULL PRIMARY KEY,
    "path" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "openedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ProxyKey" (
    "keyId" TEXT NOT NULL PRIMARY KEY,
    "keyHash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "projectId" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "RunConfiguration" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "command" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "env" TEXT NOT NULL,
    "isDefault" BOOLEAN NOT NULL,

    PRIMARY KEY ("projectId", "name")
);

-- CreateTable
CREATE TABLE "SkillOff" (
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    PRIMARY KEY ("agentId", "name")
);

-- CreateTable
CREATE TABLE "Space" (
    "spaceId" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "color" TEXT NOT NULL DEFAULT 'blue',
    "projectId" TEXT,
    "position" INTEGER NOT NULL,
    "shownAt" REAL NOT NULL DEFAULT 0,
    "layout" TEXT
);

-- CreateTable
CREATE TABLE "Pane" (
    "paneId" TEXT NOT NULL PRIMARY KEY,
    "spaceId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "params" TEXT NOT NULL,
    "placement" TEXT NOT NULL,
    "isPinned" BOOLEAN NOT NULL DEFAULT false,
    "isPreview" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "Pane_spaceId_fkey" FOREIGN KEY ("spaceId") REFERENCES "Space" ("spaceId") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Terminal" (
    "terminalId" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT,
    "name" TEXT,
    "folder" TEXT NOT NULL,
    "delegate" TEXT,
    "columns" INTEGER NOT NULL,
    "rows" INTEGER NOT NULL,
    "screen" TEXT NOT NULL,
    "closedAt" DATETIME
);

-- CreateTable
CREATE TABLE "ModelUsage" (
    "day" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "caller" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "inputTokens" REAL NOT NULL,
    "cachedTokens" REAL NOT NULL,
    "outputTokens" REAL NOT NULL,

    PRIMARY KEY ("day", "model", "projectId", "caller")
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "model" TEXT NOT NULL PRIMARY KEY,
    "input" REAL NOT NULL,
    "cached" REAL,
    "output" REAL NOT NULL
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

-- CreateIndex
CREATE UNIQUE INDEX "BrowserProfile_name_key" ON "BrowserProfile"("name");

-- CreateIndex
CREATE INDEX "BrowserVisit_profileId_visitedAt_idx" ON "BrowserVisit"("profileId", "visitedAt");

-- CreateIndex
CREATE INDEX "Checkpoint_projectId_createdAt_idx" ON "Checkpoint"("projectId", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Client_tokenHash_key" ON "Client"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Draft_projectId_path_key" ON "Draft"("projectId", "path");

-- CreateIndex
CREATE INDEX "DraftChange_draftId_idx" ON "DraftChange"("draftId");

-- CreateIndex
CREATE INDEX "HistoryEntry_projectId_path_idx" ON "HistoryEntry"("projectId", "path");

-- CreateIndex
CREATE INDEX "HistoryEntry_groupId_idx" ON "HistoryEntry"("groupId");

-- CreateIndex
CREATE INDEX "HistoryEntry_beforeVersion_idx" ON "HistoryEntry"("beforeVersion");

-- CreateIndex
CREATE INDEX "HistoryEntry_afterVersion_idx" ON "HistoryEntry"("afterVersion");

-- CreateIndex
CREATE UNIQUE INDEX "Worktree_port_key" ON "Worktree"("port");

-- CreateIndex
CREATE INDEX "Worktree_parentProjectId_idx" ON "Worktree"("parentProjectId");

-- CreateIndex
CREATE INDEX "KnowledgeDocument_projectId_idx" ON "KnowledgeDocument"("projectId");

-- CreateIndex
CREATE INDEX "MemoryFact_projectId_idx" ON "MemoryFact"("projectId");

-- CreateIndex
CREATE INDEX "MemoryFact_agentId_idx" ON "MemoryFact"("agentId");

-- CreateIndex
CREATE UNIQUE INDEX "ModelProvider_name_key" ON "ModelProvider"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Project_path_key" ON "Project"("path");

-- CreateIndex
CREATE UNIQUE INDEX "ProxyKey_keyHash_key" ON "ProxyKey"("keyHash");

-- CreateIndex
CREATE UNIQUE INDEX "Space_projectId_key" ON "Space"("projectId");
