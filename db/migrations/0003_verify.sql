CREATE TABLE `baselines` (
	`owner` text PRIMARY KEY NOT NULL,
	`json` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `creations` (
	`folder` text NOT NULL,
	`path` text NOT NULL,
	`identity` text,
	PRIMARY KEY(`folder`, `path`)
);
