package aws

// problem is what an error code means for a delivery.
type problem int

const (
	unknown problem = iota
	missing
	denied
	unknownKey
	wrongSecret
	clockSkew
	wrongRegion
	encryption
	throttled
	serverFault
	typeDenied
	// The rest may be the fault of one entry in a batch.
	tooLarge
	badContent
	invalid
)

// problems holds the codes of the three services and of STS. SQS has two spellings of several, from its two protocols.
var problems = map[string]problem{
	"AWS.SimpleQueueService.NonExistentQueue": missing,
	"QueueDoesNotExist":                       missing,
	"InvalidAddress":                          missing,
	"ResourceNotFoundException":               missing,
	"InvalidAccountIdException":               missing,
	"NoSuchBucket":                            missing,

	"AccessDenied":                    denied,
	"AccessDeniedException":           denied,
	"AllAccessDisabled":               denied,
	"NotAuthorizedForSourceException": denied,

	"NotAuthorizedForDetailTypeException": typeDenied,

	"InvalidClientTokenId":        unknownKey,
	"UnrecognizedClientException": unknownKey,
	"InvalidAccessKeyId":          unknownKey,
	"InvalidSecurity":             unknownKey,
	"InvalidToken":                unknownKey,
	"ExpiredToken":                unknownKey,
	"ExpiredTokenException":       unknownKey,

	"SignatureDoesNotMatch":     wrongSecret,
	"InvalidSignatureException": wrongSecret,

	"RequestTimeTooSkewed": clockSkew,
	"RequestExpired":       clockSkew,

	"PermanentRedirect":                  wrongRegion,
	"AuthorizationHeaderMalformed":       wrongRegion,
	"IllegalLocationConstraintException": wrongRegion,

	"Throttling":               throttled,
	"ThrottlingException":      throttled,
	"RequestThrottled":         throttled,
	"RequestLimitExceeded":     throttled,
	"TooManyRequestsException": throttled,
	"SlowDown":                 throttled,
	"OverLimit":                throttled,
	"ServiceUnavailable":       throttled,
	"KmsThrottled":             throttled,
	"KMS.ThrottlingException":  throttled,

	"InternalError":     serverFault,
	"InternalFailure":   serverFault,
	"InternalException": serverFault,

	"AWS.SimpleQueueService.BatchRequestTooLong": tooLarge,
	"BatchRequestTooLong":                        tooLarge,
	"EntityTooLarge":                             tooLarge,

	"InvalidMessageContents": badContent,
	"MalformedDetail":        badContent,

	"InvalidParameterValue":          invalid,
	"InvalidParameterValueException": invalid,
	"InvalidAttributeValue":          invalid,
	"InvalidArgument":                invalid,
	"ValidationException":            invalid,
	"ValidationError":                invalid,
}
