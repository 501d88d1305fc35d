package main

// sparkCommands are the hidden subcommands that the Spark job runs on its executors.
type sparkCommands struct{}
