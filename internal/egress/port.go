package egress

// servicePorts are the ports of well-known services that do not speak HTTP, or whose HTTP API controls a machine.
// A request body sent to one of them could be read as commands. Ports that web applications often take are left out.
var servicePorts = map[uint16]string{
	7: "echo", 9: "discard", 13: "daytime", 19: "chargen", 20: "FTP", 21: "FTP", 22: "SSH", 23: "Telnet", 25: "SMTP",
	37: "time", 43: "WHOIS", 53: "DNS", 69: "TFTP", 79: "finger", 88: "Kerberos", 109: "POP", 110: "POP", 111: "RPC",
	113: "ident", 119: "NNTP", 123: "NTP", 135: "RPC", 137: "NetBIOS", 138: "NetBIOS", 139: "NetBIOS", 143: "IMAP",
	161: "SNMP", 179: "BGP", 389: "LDAP", 445: "SMB", 465: "SMTP", 512: "rexec", 513: "rlogin", 514: "rsh", 515: "LPD",
	548: "AFP", 554: "RTSP", 563: "NNTP", 587: "SMTP", 636: "LDAP", 853: "DNS", 873: "rsync", 989: "FTP", 990: "FTP",
	993: "IMAP", 995: "POP", 1080: "SOCKS", 1433: "SQL Server", 1521: "Oracle", 1883: "MQTT", 2049: "NFS",
	2181: "ZooKeeper", 2375: "Docker", 2376: "Docker", 2377: "Docker", 2379: "etcd", 2380: "etcd", 3306: "MySQL",
	3389: "RDP", 4222: "NATS", 4369: "Erlang", 5060: "SIP", 5061: "SIP", 5432: "PostgreSQL", 5671: "AMQP", 5672: "AMQP",
	5900: "VNC", 6000: "X11", 6379: "Redis", 6380: "Redis", 6432: "PgBouncer", 6667: "IRC", 6697: "IRC", 8883: "MQTT",
	9042: "Cassandra", 9092: "Kafka", 9200: "Elasticsearch", 9300: "Elasticsearch", 10250: "kubelet", 10255: "kubelet",
	11211: "memcached", 26379: "Redis", 27017: "MongoDB", 27018: "MongoDB", 27019: "MongoDB",
}
