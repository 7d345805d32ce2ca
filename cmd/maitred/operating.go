package main

type operatingCommands struct{}
