CREATE TABLE `baselines` (
	`owner` text PRIMARY KEY NOT NULL,
	`json` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `creations` (
	`path` text PRIMARY KEY NOT NULL,
	`identity` text
);
