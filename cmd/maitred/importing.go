package main

type importingCommands struct{}
